import { useState } from "preact/hooks";
import type { Assessment, Setting, Sweep } from "../../protocol/assess";
import type { Recipe } from "../../protocol/common";
import type { Selection } from "../../views/view";
import { Dialog } from "../Dialog";
import { HowMany, OtherChoices } from "./Choices";
import { Gaps, Stability } from "./Firmness";
import { Headline } from "./Headline";
import { Known, Portraits } from "./Meaning";
import { type Pending, useAnswer } from "./useAnswer";
import type { VerdictProps } from "./Verdict";

interface EvidenceDialogProps extends VerdictProps {
  verdict: Pending<Assessment>;
  sweep: Pending<Sweep>;
  onClose(): void;
}

export function EvidenceDialog(props: EvidenceDialogProps) {
  const { subject, analysis, names, verdict, sweep, onClose } = props;
  const [column, setColumn] = useState<string>();
  const scores = useAnswer("assess.scores", subject, analysis);
  const truth = useAnswer("assess.truth", { ...subject, column }, analysis, column);
  const profiles = useAnswer("assess.profiles", subject, analysis);
  const settings = useAnswer("assess.settings", subject, analysis);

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
  return (
    <Dialog title="Should I believe these clusters?" wide onClose={onClose}>
      <div class="verdict-words">
        <Headline verdict={verdict.value} waiting="Checking these clusters…" />
        <p>{verdict.value?.sentences.join(" ")}</p>
      </div>
      <Gaps {...shared} verdict={verdict} />
      <Stability {...shared} verdict={verdict} onSelect={onSelect} />
      <OtherChoices {...shared} settings={settings} onPick={onPick} />
      <HowMany {...shared} sweep={sweep} scores={scores} onPick={(k) => adopt({ k, height: undefined })} />
      <Known
        {...shared}
        truth={truth}
        points={analysis.labels.length}
        onColumn={setColumn}
        onSelect={onSelect}
      />
      <Portraits {...shared} profiles={profiles} />
    </Dialog>
  );
}
