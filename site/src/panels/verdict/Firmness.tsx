// The two questions that the verdict itself answers.

import { type Assessment, GAP_WORDING, type Gap } from "../../protocol";
import type { ClusterProps } from "../../views/evidence/chart";
import { mountGap } from "../../views/evidence/gap";
import { mountStability, stabilityHeight } from "../../views/evidence/stability";
import { counted } from "../../views/numbers";
import { clusterName } from "../../views/texts";
import type { Selection } from "../../views/view";
import { countGaps } from "./gists";
import { Chart, Notes, Question } from "./Question";
import type { Pending } from "./useCheck";

interface Props extends ClusterProps {
  verdict: Pending<Assessment>;
}

const MOST_PAIRS = 12;
const MOST_BARS = 40;

/** How far the gap is beyond chance, or short of it. */
const detail = ({ strength }: Gap) =>
  strength === null || strength < -3 ? "" : `strength ${strength.toFixed(1).replace("-", "−")}`;

export function Gaps({ verdict, ...shared }: Props) {
  const name = (cluster: number) => clusterName(shared.names, cluster);
  const listed = (clusters: number[]) =>
    clusters.length > 6 ? counted(clusters.length, "cluster") : clusters.map(name).join(", ");
  return (
    <Question
      title="Are there gaps?"
      about="Real groups have nearly empty space between them. The bars count the rows on the way from one cluster to its neighbour, and a dip is a gap (a density valley). Its strength is how much deeper it is than luck would make it (in standard errors), so a gap is above 0. A cluster is distinct when gaps separate it from all the others, and none runs through it. Rounding and other ties make no gap, but categories do where many columns agree. Groups that overlap a lot show no gap."
      answer={verdict}
    >
      {(value) => {
        const { pairs, small } = value.gaps;
        const split = value.standings.flatMap((each, index) =>
          each === "several" || each === "cuts" ? index : [],
        );
        return (
          <>
            {!pairs.length && <p>There are no two clusters that can be tested against each other.</p>}
            <div class={`question-grid ${pairs.length > 2 ? "" : "question-pairs"}`}>
              {pairs.slice(0, MOST_PAIRS).map((gap) => (
                <figure key={`${gap.first} ${gap.second}`}>
                  <figcaption>
                    <strong>{GAP_WORDING[gap.finding]}</strong> <span class="help">{detail(gap)}</span>
                  </figcaption>
                  {gap.counts ? (
                    <Chart
                      mount={mountGap}
                      props={{ ...shared, gap, counts: gap.counts }}
                      height={pairs.length > 2 ? 130 : 190}
                    />
                  ) : (
                    <p class="help">{`${name(gap.first)} and ${name(gap.second)}`}</p>
                  )}
                </figure>
              ))}
            </div>
            <Notes
              notes={[
                split.length > 0 && `A gap runs through: ${listed(split)}.`,
                pairs.length > MOST_PAIRS &&
                  `These are ${MOST_PAIRS} of ${pairs.length} neighbouring pairs, of which ${countGaps(value)} have a gap.`,
                small.length > 0 && `Too few rows to test: ${listed(small)}.`,
              ]}
            />
          </>
        );
      }}
    </Question>
  );
}

export function Stability({
  verdict,
  onSelect,
  ...shared
}: Props & { onSelect?(selection: Selection): void }) {
  return (
    <Question
      title="Is each cluster stable?"
      about="The rows are drawn again at random many times (the bootstrap) and clustered afresh. A stable cluster keeps its members: its overlap (Jaccard) stays near 1. Stable is not the same as real, since random data can split the same way every time."
      answer={verdict}
    >
      {({ stability, doubtful, doubtful_count, resamples, done, notes }) => {
        if (done && !resamples) return <p>There are too many clusters to resample.</p>;
        const shown = stability.slice(0, MOST_BARS);
        const count = doubtful_count ?? 0;
        return (
          <>
            <Chart
              mount={mountStability}
              props={{ ...shared, stability: shown }}
              height={stabilityHeight(shown.length)}
            />
            <p class="row">
              {!done && "Resampling…"}
              {done &&
                !count &&
                "No row is doubtful: each kept its cluster in at least three resamples of four."}
              {count > 0 &&
                `${counted(count, "row")} ${count > 1 ? "are" : "is"} doubtful, landing in another cluster in over a quarter of the resamples.`}
              {count > 0 && onSelect && (
                <button type="button" onClick={() => onSelect(doubtful)}>
                  Select the doubtful rows
                </button>
              )}
            </p>
            <Notes
              notes={[
                shown.length < stability.length && `These are the ${MOST_BARS} largest clusters.`,
                ...notes,
              ]}
            />
          </>
        );
      }}
    </Question>
  );
}
