// The two questions about what the user could have chosen instead.
import type { Scores, Setting, Settings, Sweep } from "../../protocol";
import type { ClusterProps } from "../../views/evidence/chart";
import { mountSettings } from "../../views/evidence/settings";
import { mountSilhouette } from "../../views/evidence/silhouette";
import { mountSweep, type SweepProps } from "../../views/evidence/sweep";
import { Figure } from "../Figure";
import { Chart, Notes, Question } from "./Question";
import type { Pending } from "./useCheck";

interface OtherChoicesProps extends ClusterProps {
  settings: Pending<Settings>;
  onPick?(setting: Setting): void;
}

export function OtherChoices({ settings, ...shared }: OtherChoicesProps) {
  return (
    <Question
      title="Does it survive other choices?"
      about={`Each stripe is the same rows, clustered with one thing changed. A cluster that keeps appearing is a solid column of colour. “Alike” is 1 for the same clusters and 0 for unrelated ones (adjusted Rand).${shared.onPick ? " Choose a stripe to use its setting." : ""}`}
      answer={settings}
    >
      {(value) => (
        <>
          <p>{value.done ? value.sentences.join(" ") : "Trying other settings…"}</p>
          {value.tried.length > 0 && <Figure mount={mountSettings} props={{ ...shared, settings: value }} />}
          <Notes
            notes={[
              value.tried.some(({ labels }) => labels.some((label) => label >= shared.clusters.count)) &&
                "Grey is a cluster that matches none of yours.",
              ...value.notes,
            ]}
          />
        </>
      )}
    </Question>
  );
}

const MEASURES: [SweepProps["measure"], string, string][] = [
  ["agreement", "Agreement with other methods", "look for a peak"],
  ["groups", "Groups parted by gaps", "look for a plateau"],
  ["spread", "Spread within clusters", "look for an elbow"],
  ["silhouette", "Silhouette", "higher is tighter"],
];

interface HowManyProps extends ClusterProps {
  sweep: Pending<Sweep>;
  scores: Pending<Scores>;
  onPick?(k: number): void;
}

export function HowMany({ sweep, scores, onPick, ...shared }: HowManyProps) {
  const present = shared.clusters.count;
  return (
    <Question
      title="How many clusters?"
      about="Each k is weighed as Auto weighs it: by whether unlike methods find the same clusters (adjusted Rand), and whether gaps part them. The other two curves decide nothing, since an elbow and a best silhouette turn up in noise too. A row's silhouette is near 1 deep inside its cluster, 0 on a border, and negative if it is nearer to another cluster."
      answer={sweep}
    >
      {({ k, sentence, trials }) => (
        <>
          <p class="row">
            {sentence}
            {onPick && k !== present && (
              <button type="button" onClick={() => onPick(k)}>
                Use k = {k}
              </button>
            )}
          </p>
          <div class="question-grid question-pairs">
            {MEASURES.filter(() => trials.length > 1).map(([measure, title, hint]) => (
              <figure key={measure}>
                <figcaption>
                  <strong>{title}</strong> <span class="help">{hint}</span>
                </figcaption>
                <Chart
                  mount={mountSweep}
                  props={{ trials, measure, title, present, suggested: k, onPick }}
                  height={150}
                />
              </figure>
            ))}
          </div>
          <Notes notes={[trials.length > 1 && "The ring marks your k, and the band the suggestion."]} />
          {scores.value && <Silhouettes {...shared} scores={scores.value} />}
          {scores.error && <p class="problem">{scores.error}</p>}
        </>
      )}
    </Question>
  );
}

function Silhouettes({ scores, ...shared }: ClusterProps & { scores: Scores }) {
  const { silhouette: mean, profile, means, cophenetic, notes } = scores;
  return (
    <>
      {mean !== null && (
        <figure>
          <figcaption>
            <strong>Each row's silhouette</strong> <span class="help">mean {mean.toFixed(2)}, dashed</span>
          </figcaption>
          <Chart mount={mountSilhouette} props={{ ...shared, profile, means, mean }} height={190} />
        </figure>
      )}
      {cophenetic !== null && (
        <p>
          The tree's cophenetic correlation is {cophenetic.toFixed(2)}. It would be 1 if the heights at which
          rows join followed their distances exactly.
        </p>
      )}
      <Notes notes={notes} />
    </>
  );
}
