// The two questions about what the user could have chosen instead.
import type { Outcome } from "../../engine/client";
import type { Recipe, Scores, Setting, Settings, Sweep } from "../../protocol";
import { type ClusterProps, SilhouetteChart, SweepChart, type SweepProps } from "../../views/evidence/charts";
import { Stripes } from "../../views/evidence/Stripes";
import { Button, Problem } from "../controls";
import { Captioned, Notes, Question } from "./Question";

interface Props extends ClusterProps {
  onPick(change: Recipe): void;
}

export function settingsGist({ tried, whole, done }: Settings): string | undefined {
  if (done) return tried.length ? `Same under ${whole} of ${tried.length}` : "Not tested";
}

export function OtherChoices({ settings, clusters, names, ...props }: Props & { settings: Settings }) {
  const { done, sentences, tried, notes } = settings;
  const onPick = ({ change }: Setting) => props.onPick(change);
  const hasGrey = tried.some(({ labels }) => labels.some((label) => label >= clusters.count));
  return (
    <Question
      title="Does it survive other choices?"
      about="Each stripe is the same rows, clustered with one thing changed. A cluster that keeps appearing is a solid column of colour. “Alike” is 1 for the same clusters and 0 for unrelated ones (adjusted Rand). Choose a stripe to use its setting."
    >
      <p>{done ? sentences.join(" ") : "Trying other settings…"}</p>
      {tried.length > 0 && <Stripes {...{ clusters, names, settings, onPick }} />}
      <Notes notes={[hasGrey && "Grey is a cluster that matches none of yours.", ...notes]} />
    </Question>
  );
}

const MEASURES: [SweepProps["measure"], string, string][] = [
  ["agreement", "Agreement with other methods", "look for a peak"],
  ["groups", "Groups parted by gaps", "look for a plateau"],
  ["spread", "Spread within clusters", "look for an elbow"],
  ["silhouette", "Silhouette", "higher is tighter"],
];

export function HowMany({ sweep, scores, ...props }: Props & { sweep: Sweep; scores: Outcome<Scores> }) {
  const { k: suggested, sentence, trials } = sweep;
  const present = props.clusters.count;
  const onPick = (k: number) => props.onPick({ k });
  return (
    <Question
      title="How many clusters?"
      about="Each k is weighed as Auto weighs it: by whether unlike methods find the same clusters (adjusted Rand), and whether gaps part them. The other two curves decide nothing, since an elbow and a best silhouette turn up in noise too. A row's silhouette is near 1 deep inside its cluster, 0 on a border, and negative if it is nearer to another cluster."
    >
      <p class="row">
        {sentence}
        {suggested !== present && <Button label={`Use k = ${suggested}`} onClick={() => onPick(suggested)} />}
      </p>
      <div class="tiles" style={{ "--tile": "19rem" }}>
        {MEASURES.filter(() => trials.length > 1).map(([measure, title, hint]) => (
          <Captioned key={measure} title={title} hint={hint}>
            <SweepChart {...{ trials, measure, title, present, suggested, onPick }} />
          </Captioned>
        ))}
      </div>
      <Notes notes={[trials.length > 1 && "The ring marks your k, and the band the suggestion."]} />
      {scores.answer && <Silhouettes {...props} scores={scores.answer} />}
      <Problem text={scores.error} />
    </Question>
  );
}

function Silhouettes({ scores, clusters, names }: ClusterProps & { scores: Scores }) {
  const { silhouette: mean, profile, means, cophenetic, notes } = scores;
  return (
    <>
      {mean !== null && (
        <Captioned title="Each row's silhouette" hint={`mean ${mean.toFixed(2)}, dashed`}>
          <SilhouetteChart {...{ clusters, names, profile, means, mean }} />
        </Captioned>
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
