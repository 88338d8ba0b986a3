// The two questions that the verdict itself answers.
import { sum } from "d3";
import type { Assessment, Gap } from "../../protocol/assess";
import { clusterName } from "../../protocol/texts";
import type { ClusterProps } from "../../views/chart";
import { mountGap } from "../../views/gap";
import { counted } from "../../views/marks";
import { mountStability, stabilityHeight } from "../../views/stability";
import type { Selection } from "../../views/view";
import { Chart, Notes, Question } from "./Question";
import type { Pending } from "./useAnswer";

interface Props extends ClusterProps {
  verdict: Pending<Assessment>;
}

const MOST_PAIRS = 12;
const MOST_BARS = 40;

function finding({ finding, chance, column }: Gap): [string, string] {
  const p = chance < 0.001 ? "p < 0.001" : `p = ${chance.toFixed(chance < 0.1 ? 3 : 2)}`;
  if (finding === "category") return [`Only repeats “${column}”`, "no gap without it"];
  if (finding === "unknown") return ["Cannot tell", "no empty space"];
  return [finding === "gap" ? "A gap" : "No gap found", p];
}

export function Gaps({ verdict, ...shared }: Props) {
  const name = (cluster: number) => clusterName(shared.names, cluster);
  return (
    <Question
      title="Are there gaps?"
      about="Real groups have thinly filled space between them. Half the rows are clustered, and the other half are counted along the line between two centres: a valley is a gap. p is the chance of so deep a valley in one continuous cloud. Groups that overlap a lot show no gap."
      answer={verdict}
    >
      {({ gaps: { pairs, small } }) => (
        <>
          {!pairs.length && <p>There are no two clusters that can be tested against each other.</p>}
          <div class="question-grid">
            {pairs.slice(0, MOST_PAIRS).map((gap) => (
              <figure key={`${gap.first} ${gap.second}`}>
                <figcaption>
                  <strong>{finding(gap)[0]}</strong> <span class="help">{finding(gap)[1]}</span>
                </figcaption>
                {gap.counts ? (
                  <Chart mount={mountGap} props={{ ...shared, gap, counts: gap.counts }} height={130} />
                ) : (
                  <p class="help">{`${name(gap.first)} and ${name(gap.second)}`}</p>
                )}
              </figure>
            ))}
          </div>
          <Notes
            notes={[
              pairs.some(({ counts }) => counts?.subarray((2 * counts.length) / 3).some(Boolean)) &&
                "Grey rows belong to other clusters.",
              pairs.length > MOST_PAIRS &&
                `These are ${MOST_PAIRS} of ${pairs.length} neighbouring pairs, of which ${sum(pairs, (gap) => Number(gap.finding === "gap"))} have a gap.`,
              small.length > 0 &&
                `Too few rows to test: ${small.length > 6 ? counted(small.length, "cluster") : small.map(name).join(", ")}.`,
            ]}
          />
        </>
      )}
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
      about="The rows are drawn again at random 100 times (the bootstrap) and clustered afresh. A stable cluster keeps its members: its overlap (Jaccard) stays near 1. Stable is not the same as real, since noise can split the same way every time."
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
              {!done && `${resamples} resamples so far…`}
              {done &&
                !count &&
                "No row is doubtful: each stayed in its cluster at least three times in four."}
              {count > 0 &&
                `${counted(count, "row")} ${count > 1 ? "are" : "is"} doubtful, leaving the cluster more than one time in four.`}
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
