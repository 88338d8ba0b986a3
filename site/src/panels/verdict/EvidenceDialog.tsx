import type { Analysis, Assessment, Recipe, Setting, Subject } from "../../protocol";
import type { Selection } from "../../views/view";
import { Dialog } from "../Dialog";
import { HowMany, OtherChoices } from "./Choices";
import { Gaps, Stability } from "./Firmness";
import * as gists from "./gists";
import { Headline } from "./Headline";
import { Known } from "./Meaning";
import { type Tab, Tabs } from "./Tabs";
import { type Pending, useCheck } from "./useCheck";

export interface CheckedResult {
  /** What `analysis` answers. */
  subject: Subject;
  analysis: Analysis;
  names: readonly string[];
  /** The column to compare with, if the user chose one. */
  classes?: string;
  onClasses?(column: string): void;
  onAdopt(change: Recipe): void;
  onSelect(selection: Selection): void;
}

interface EvidenceDialogProps extends CheckedResult {
  verdict: Pending<Assessment>;
  onClose(): void;
}

export function EvidenceDialog(props: EvidenceDialogProps) {
  const { subject, analysis, names, verdict, onClose } = props;
  const { classes: column, onClasses: setColumn } = props;
  const urgent = true;
  const scores = useCheck("assess.scores", subject, analysis, { urgent });
  const truth = useCheck("assess.truth", { ...subject, column }, analysis, { detail: column, urgent });
  const sweep = useCheck("assess.sweep", subject, analysis);
  const settings = useCheck("assess.settings", { ...subject, names }, analysis);

  // What these change is behind the dialog, so it gets out of the way.
  const adopt = (change: Recipe) => {
    onClose();
    props.onAdopt(change);
  };
  const onSelect = (selection: Selection) => {
    onClose();
    props.onSelect(selection);
  };
  const onPick = ({ change }: Setting) =>
    adopt(Object.fromEntries(Object.entries(change).map(([field, value]) => [field, value ?? undefined])));

  const shared = { clusters: analysis.clusters, names };
  const onPickK = (k: number) => adopt({ k, height: undefined });
  const points = analysis.labels.length;
  const tabs = [
    tab("Gaps", verdict, gists.ofGaps, <Gaps {...shared} verdict={verdict} />),
    tab(
      "Stability",
      verdict,
      gists.ofStability,
      <Stability {...shared} verdict={verdict} onSelect={onSelect} />,
    ),
    tab(
      "Other choices",
      settings,
      gists.ofSettings,
      <OtherChoices {...shared} settings={settings} onPick={onPick} />,
    ),
    tab(
      "How many",
      sweep,
      gists.ofSweep,
      <HowMany {...shared} sweep={sweep} scores={scores} onPick={onPickK} />,
    ),
    tab(
      "Known classes",
      truth,
      gists.ofTruth,
      <Known {...shared} truth={truth} points={points} onColumn={setColumn} onSelect={onSelect} />,
    ),
  ];
  return (
    <Dialog title="Should I believe these clusters?" wide onClose={onClose}>
      <div class="verdict-words">
        <Headline verdict={verdict.value} waiting="Checking these clusters…" />
        <p>{verdict.value?.sentences.join(" ")}</p>
      </div>
      <Tabs label="The checks" tabs={tabs} />
    </Dialog>
  );
}

function tab<T>(
  title: string,
  { value, error }: Pending<T>,
  gist: (value: T) => Tab["gist"],
  panel: Tab["panel"],
): Tab {
  return { title, gist: error ? "Failed" : value && gist(value), panel };
}
