import { useState } from "preact/hooks";
import type { Shown } from "../../state/answers";
import { checkAgain, verdict } from "../../state/findings";
import { changeResult } from "../../state/workbench";
import { Button } from "../controls";
import { useAnswer } from "../useAnswer";
import { EvidenceDialog } from "./EvidenceDialog";
import { Headline } from "./Headline";
import { Levels } from "./Levels";

/** Says what was found, and whether to believe it. */
export function Verdict({ shown }: { shown: Shown }) {
  const { analysis } = shown;
  const [isOpen, setOpen] = useState(false);
  const { answer, error } = verdict.value;
  const remedy = answer?.remedies[0];
  const finding = error ? "error" : answer?.done ? answer.structure : "working";
  return (
    <section class="verdict row" aria-label="Verdict" data-verdict={finding}>
      <Headline verdict={answer} error={error} />
      {/* Only the final words are announced, not each refinement. */}
      <span class="visually-hidden" role="status">
        {answer?.done && `Verdict: ${answer.headline}. ${answer.sentences.join(" ")}`}
      </span>
      <p class="help">
        {analysis.auto_sentence && <span class="auto-sentence">{analysis.auto_sentence}</span>}{" "}
        <Button label="See the evidence" class="link" onClick={() => setOpen(true)} />
      </p>
      <div class="verdict-actions row">
        {error && <Button label="Check again" onClick={checkAgain} />}
        {remedy && <Button label={remedy.label} onClick={() => changeResult(remedy.change)} />}
        <Levels shown={shown}>{answer && !remedy && !analysis.auto && <Suggestion {...shown} />}</Levels>
      </div>
      {isOpen && <EvidenceDialog key={analysis} shown={shown} onClose={() => setOpen(false)} />}
    </section>
  );
}

function Suggestion({ subject, analysis }: Shown) {
  const { answer: sweep } = useAnswer("assess.sweep", subject, { inputs: [analysis], background: true });
  if (!sweep?.natural || sweep.k === analysis.clusters.count) return null;
  const { k, sentence } = sweep;
  return <Button label={`Try the suggested k = ${k}`} title={sentence} onClick={() => changeResult({ k })} />;
}
