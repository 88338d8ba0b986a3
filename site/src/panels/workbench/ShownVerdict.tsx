import { pinned } from "../../state/auto";
import { select } from "../../state/selection";
import type { Shown } from "../../state/session";
import { setAssessment } from "../../state/verdict";
import { changeDisplay, changeRecipe } from "../../state/workbench";
import type { Workspace } from "../../state/workspace";
import { Verdict } from "../verdict/Verdict";
import { useLevels } from "./result/Levels";

/** The verdict on the result that is on screen, tied to the workbench's state. */
export function ShownVerdict({ shown, of }: { shown: Shown; of: Workspace }) {
  const { subject, analysis } = shown;
  return (
    <Verdict
      subject={subject}
      analysis={analysis}
      levels={useLevels(shown)}
      names={of.names}
      onAssessment={(assessment) => setAssessment(analysis, assessment)}
      classes={of.display.classes}
      onClasses={(classes) => changeDisplay({ classes })}
      onAdopt={(change) => changeRecipe(pinned(analysis, change))}
      onSelect={select}
    />
  );
}
