// The two questions that the verdict itself answers.
import { extent } from "d3";
import { type Assessment, GAP_WORDING, type Gap } from "../../protocol";
import { type ClusterProps, GapChart, StabilityChart } from "../../views/evidence/charts";
import { counted } from "../../views/numbers";
import { clusterName } from "../../views/texts";
import type { Selection } from "../../views/view";
import { Button } from "../controls";
import { Captioned, Notes, Question } from "./Question";

interface Props extends ClusterProps {
  verdict: Assessment;
  onSelect?(selection: Selection): void;
}

const MOST_PAIRS = 12;
const MOST_BARS = 40;

const countGaps = ({ gaps }: Assessment) => gaps.pairs.filter(({ finding }) => finding === "gap").length;

export function gapsGist(verdict: Assessment): string {
  const [found, { length }] = [countGaps(verdict), verdict.gaps.pairs];
  if (verdict.reason === "missed") return "Some are missed";
  if (!length) return "None to test";
  return found ? `In ${found} of ${counted(length, "pair")}` : "None between clusters";
}

/** How far the gap is beyond chance, or short of it. */
const strengthOf = ({ strength }: Gap) =>
  strength === null || strength < -3 ? "" : `strength ${strength.toFixed(1).replace("-", "−")}`;

export function Gaps({ verdict, clusters, names }: Props) {
  const { pairs, small } = verdict.gaps;
  const name = (cluster: number) => clusterName(names, cluster);
  const untested = small.length > 6 ? counted(small.length, "cluster") : small.map(name).join("; ");
  const height = pairs.length > 2 ? 130 : 190;
  return (
    <Question
      title="Are there gaps?"
      about="Real groups have nearly empty space between them. The bars count the rows on the way from one cluster to its neighbour, and a dip is a gap (a density valley). Its strength is how much deeper it is than luck would make it (in standard errors), so a gap is above 0. A cluster is distinct when gaps separate it from all the others, and none runs through it. Rounding and other ties make no gap, but categories do where many columns agree. Groups that overlap a lot show no gap."
    >
      {!pairs.length && <p>There are no two clusters that can be tested against each other.</p>}
      <div class="tiles" style={{ "--tile": pairs.length > 2 ? "13rem" : "19rem" }}>
        {pairs.slice(0, MOST_PAIRS).map((gap) => (
          <Captioned title={GAP_WORDING[gap.finding]} hint={strengthOf(gap)}>
            {gap.counts ? (
              <GapChart clusters={clusters} names={names} gap={gap} counts={gap.counts} height={height} />
            ) : (
              <p class="help">{`${name(gap.first)} and ${name(gap.second)}`}</p>
            )}
          </Captioned>
        ))}
      </div>
      <Notes
        notes={[
          pairs.length > MOST_PAIRS &&
            `These are ${MOST_PAIRS} of ${pairs.length} neighbouring pairs, of which ${countGaps(verdict)} have a gap.`,
          small.length > 0 && `Too few rows to test: ${untested}.`,
        ]}
      />
    </Question>
  );
}

export function stabilityGist({ stability, done }: Assessment): string | undefined {
  const ends = extent(stability, (value) => value ?? undefined).flatMap((end) => end?.toFixed(2) ?? []);
  return [...new Set(ends)].join(" to ") || (done ? "Not tested" : undefined);
}

function ofDoubtful({ doubtful_count: count, done, resamples }: Assessment): string {
  if (!done) return "Resampling…";
  if (!resamples) return "There are too many clusters to resample.";
  if (!count) return "No row is doubtful: each kept its cluster in at least three resamples of four.";
  return `${counted(count, "row")} ${count > 1 ? "are" : "is"} doubtful, landing in another cluster in over a quarter of the resamples.`;
}

export function Stability({ verdict, clusters, names, onSelect }: Props) {
  const { doubtful, doubtful_count, resamples, done, notes } = verdict;
  const stability = done && !resamples ? [] : verdict.stability.slice(0, MOST_BARS);
  const isCut = resamples > 0 && stability.length < verdict.stability.length;
  return (
    <Question
      title="Is each cluster stable?"
      about="The rows are drawn again at random many times (the bootstrap) and clustered afresh. A stable cluster keeps its members: its overlap (Jaccard) stays near 1. Stable is not the same as real, since random data can split the same way every time."
    >
      {stability.length > 0 && <StabilityChart clusters={clusters} names={names} stability={stability} />}
      <p class="row">
        {ofDoubtful(verdict)}
        {!!doubtful_count && onSelect && (
          <Button label="Select the doubtful rows" onClick={() => onSelect(doubtful)} />
        )}
      </p>
      <Notes notes={[isCut && `These are the ${MOST_BARS} largest clusters.`, ...notes]} />
    </Question>
  );
}
