// The clusters against a column of known classes.
import { sum } from "d3";
import type { Analysis, Match, Truth } from "../../protocol";
import { flagsOf } from "../../views/clusters";
import { ClusterMark } from "../../views/describe/ClusterMark";
import { formatCount } from "../../views/numbers";
import { clusterColour } from "../../views/palette";
import { clusterName } from "../../views/texts";
import type { Selection } from "../../views/view";
import { Button, Choice } from "../controls";
import { Question } from "./Question";

interface Props {
  analysis: Analysis;
  names: readonly string[];
  onColumn?(column: string): void;
  onSelect?(selection: Selection): void;
}

const NO_CLASSES =
  "This table has no column of classes to compare with. Any category that is not a feature would do.";

export const truthGist = ({ match }: Truth) =>
  match ? `${match.column}: V = ${match.cramers_v.toFixed(2)}` : "No column";

export function Known({ truth, analysis, names, onColumn, onSelect }: Props & { truth: Truth }) {
  const { choices, match, problem } = truth;
  const { examples = [], disagreeing = new Int32Array() } = match ?? {};
  const selectDiffering = () => onSelect?.(flagsOf(disagreeing, analysis.labels.length));
  return (
    <Question
      title="Does it match what I know?"
      about="Compares the clusters with a column of known classes. A match with a column that was not clustered on is independent evidence. Cramér's V runs from 0 to 1 with how well the one tells the other; the adjusted Rand index asks more, that they be the same grouping. A mismatch may only mean that the clusters are about something else."
    >
      {onColumn && choices.length > 1 && (
        <Choice label="Compare with" value={match?.column ?? ""} options={choices} onChange={onColumn} />
      )}
      <p>{match?.sentence ?? problem ?? NO_CLASSES}</p>
      {match && <CrossTable analysis={analysis} names={names} match={match} />}
      {examples.length > 0 && (
        <details class="question-rows">
          <summary>The rows that differ</summary>
          <ul class="plain help">
            {examples.map(({ name, level, cluster }, index) => (
              <li key={index}>
                {name}: {level}, in {clusterName(names, cluster)}
              </li>
            ))}
            {disagreeing.length > examples.length && <li>and more</li>}
          </ul>
        </details>
      )}
      {examples.length > 0 && onSelect && (
        <Button label="Select the rows that differ" onClick={selectDiffering} />
      )}
    </Question>
  );
}

function CrossTable({ match, analysis, names }: Props & { match: Match }) {
  const shade = (cluster: number, count: number) => {
    const strength = (45 * count) / (sum(match.counts[cluster]) || 1);
    return `color-mix(in srgb, ${clusterColour(analysis.clusters.colours[cluster])} ${strength}%, transparent)`;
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
              <ClusterMark analysis={analysis} cluster={cluster} /> {clusterName(names, cluster)}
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
