// The clusters against a column of known classes.
import { sum } from "d3";
import type { Match, Truth } from "../../protocol";
import { flagsOf } from "../../views/clusters";
import type { ClusterProps } from "../../views/evidence/chart";
import { formatCount } from "../../views/numbers";
import { clusterColour } from "../../views/palette";
import { clusterName } from "../../views/texts";
import type { Selection } from "../../views/view";
import { ClusterLabel, Question } from "./Question";
import type { Pending } from "./useCheck";

interface KnownProps extends ClusterProps {
  truth: Pending<Truth>;
  points: number;
  onColumn?(column: string): void;
  onSelect?(selection: Selection): void;
}

export function Known({ truth, points, onColumn, onSelect, ...shared }: KnownProps) {
  return (
    <Question
      title="Does it match what I know?"
      about="Compares the clusters with a column of known classes. A match with a column that was not clustered on is independent evidence. Cramér's V runs from 0 to 1 with how well the one tells the other; the adjusted Rand index asks more, that they be the same grouping. A mismatch may only mean that the clusters are about something else."
      answer={truth}
    >
      {({ choices, match, problem }) => (
        <>
          {onColumn && choices.length > 1 && (
            <label class="row">
              Compare with
              <select value={match?.column} onChange={(event) => onColumn(event.currentTarget.value)}>
                {choices.map((choice) => (
                  <option key={choice}>{choice}</option>
                ))}
              </select>
            </label>
          )}
          <p>
            {match?.sentence ??
              problem ??
              "This table has no column of classes to compare with. Any category that is not a feature would do."}
          </p>
          {match && <CrossTable {...shared} match={match} />}
          {match && match.examples.length > 0 && (
            <details class="question-rows">
              <summary>The rows that differ</summary>
              <ul>
                {match.examples.map(({ name, level, cluster }, index) => (
                  <li key={index}>
                    {name}: {level}, in {clusterName(shared.names, cluster)}
                  </li>
                ))}
                {match.disagreeing.length > match.examples.length && <li>and more</li>}
              </ul>
            </details>
          )}
          {match && match.examples.length > 0 && onSelect && (
            <p>
              <button type="button" onClick={() => onSelect(flagsOf(match.disagreeing, points))}>
                Select the rows that differ
              </button>
            </p>
          )}
        </>
      )}
    </Question>
  );
}

function CrossTable({ match, ...shared }: ClusterProps & { match: Match }) {
  const shade = (cluster: number, count: number) => {
    const strength = (45 * count) / (sum(match.counts[cluster]) || 1);
    return `color-mix(in srgb, ${clusterColour(shared.clusters.colours[cluster])} ${strength}%, transparent)`;
  };
  const excess = (cluster: number) => {
    const rate = match.rates.find((each) => each.cluster === cluster);
    return (
      rate &&
      `${Math.round((100 * rate.count) / rate.size)}% ${rate.level.slice(0, 30)}, ×${rate.lift.toFixed(1)}`
    );
  };
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a wide table scrolls, and the keyboard must reach it
    <section class="cross-table" tabIndex={0} aria-label={`Clusters against ${match.column}`}>
      <table>
        <tr>
          <td />
          {match.levels.map((level) => (
            <th key={level} scope="col">
              {level.slice(0, 60)}
            </th>
          ))}
          <th scope="col">Most in excess (lift)</th>
        </tr>
        {match.counts.map((counts, cluster) => (
          <tr key={cluster}>
            <th scope="row">
              <ClusterLabel {...shared} index={cluster} />
            </th>
            {counts.map((count, level) => (
              <td key={level} style={{ background: shade(cluster, count) }}>
                {count ? formatCount(count) : "·"}
              </td>
            ))}
            <td class="help">{excess(cluster)}</td>
          </tr>
        ))}
      </table>
    </section>
  );
}
