import type { ComponentChildren } from "preact";
import { useId, useState } from "preact/hooks";
import type { Outcome } from "../../engine/client";
import type { Recipe } from "../../protocol";
import type { Shown } from "../../state/answers";
import { cardNames, verdict } from "../../state/findings";
import { select } from "../../state/selection";
import { changeDisplay, changeResult } from "../../state/workbench";
import type { Selection } from "../../views/view";
import { Problem } from "../controls";
import { Dialog } from "../Dialog";
import { useAnswer } from "../useAnswer";
import { HowMany, OtherChoices, settingsGist } from "./Choices";
import { Gaps, gapsGist, Stability, stabilityGist } from "./Firmness";
import { Headline } from "./Headline";
import { Known, truthGist } from "./Meaning";

/** Give it a new key for each result. */
export function EvidenceDialog({ shown, onClose }: { shown: Shown; onClose(): void }) {
  const { subject, analysis, display } = shown;
  const [names, column] = [cardNames.value, display.classes];
  const scores = useAnswer("assess.scores", subject, { inputs: [] });
  const truth = useAnswer("assess.truth", { ...subject, column }, { inputs: [column] });
  const sweep = useAnswer("assess.sweep", subject, { inputs: [], background: true });
  const settings = useAnswer(
    "assess.settings",
    { ...subject, names },
    { inputs: [`${names}`], background: true },
  );

  // What these change is behind the dialog, so it gets out of the way.
  function onPick(change: Recipe) {
    onClose();
    changeResult(change);
  }
  function onSelect(selection: Selection) {
    onClose();
    select(selection);
  }
  const onColumn = (classes: string) => changeDisplay({ classes });
  const shared = { clusters: analysis.clusters, names, onPick, onSelect };
  const tabs = [
    tab("Gaps", verdict.value, gapsGist, (each) => <Gaps {...shared} verdict={each} />),
    tab("Stability", verdict.value, stabilityGist, (each) => <Stability {...shared} verdict={each} />),
    tab("Other choices", settings, settingsGist, (each) => <OtherChoices {...shared} settings={each} />),
    tab(
      "How many",
      sweep,
      ({ k }) => `k = ${k} suggested`,
      (each) => <HowMany {...shared} sweep={each} scores={scores} />,
    ),
    tab("Known classes", truth, truthGist, (each) => (
      <Known {...shared} truth={each} analysis={analysis} onColumn={onColumn} />
    )),
  ];
  return (
    <Dialog title="Should I believe these clusters?" wide onClose={onClose}>
      <div>
        <Headline verdict={verdict.value.answer} error={verdict.value.error} />
      </div>
      <Tabs tabs={tabs} />
    </Dialog>
  );
}

/** `gist` gives the answer in a few words, so that the row of tabs can be read as a whole. */
function tab<T>(
  title: string,
  { answer, error }: Outcome<T>,
  gist: (answer: T) => string | undefined,
  panel: (answer: T) => ComponentChildren,
) {
  if (error) return { title, gist: "Failed", panel: <Problem text={error} /> };
  if (!answer) return { title, panel: <p class="help">Working it out…</p> };
  return { title, gist: gist(answer), panel: panel(answer) };
}

function Tabs({ tabs }: { tabs: ReturnType<typeof tab>[] }) {
  const [chosen, choose] = useState(0);
  const id = useId();
  const onKeyDown = (event: KeyboardEvent) => {
    const last = tabs.length - 1;
    const wanted = { ArrowRight: chosen + 1, ArrowLeft: chosen + last, Home: 0, End: last }[event.key];
    if (wanted === undefined) return;
    event.preventDefault();
    choose(wanted % tabs.length);
    document.getElementById(`${id}-${wanted % tabs.length}`)?.focus();
  };
  return (
    <>
      <div class="evidence-tabs" role="tablist" aria-label="The checks" onKeyDown={onKeyDown}>
        {tabs.map(({ title, gist }, index) => (
          <button
            type="button"
            role="tab"
            class="field"
            key={title}
            id={`${id}-${index}`}
            aria-selected={index === chosen}
            aria-controls={id}
            tabIndex={index === chosen ? 0 : -1}
            onClick={() => choose(index)}
          >
            <strong>{title}</strong> <span class="help clip">{gist ?? "…"}</span>
          </button>
        ))}
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a panel may hold nothing else to take the focus */}
      <div class="evidence-panel" role="tabpanel" id={id} aria-labelledby={`${id}-${chosen}`} tabIndex={0}>
        {tabs[chosen].panel}
      </div>
    </>
  );
}
