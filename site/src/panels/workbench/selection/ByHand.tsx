import { comeBack, widerRecipe } from "../../../state/by-hand";
import { changeRecipe } from "../../../state/workbench";
import type { Workspace } from "../../../state/workspace";

/** What the user did to the rows and the clusters, each with the way back. */
export function ByHand({ now }: { now: Workspace }) {
  const { only, leave_out, merge } = now.recipe;
  if (!only && !leave_out && !merge) return null;
  const item = (text: string, title: string, onClick: () => void) => (
    <span>
      {text}{" "}
      <button type="button" class="link" onClick={onClick}>
        {title}
      </button>
    </span>
  );
  const back = widerRecipe(now)?.only ? "Back to the larger selection" : "Back to all rows";
  return (
    <p class="notice by-hand">
      {only && item("Only a selection is clustered.", back, () => comeBack(now))}
      {leave_out && item("You left rows out.", "Put them back", () => changeRecipe({ leave_out: undefined }))}
      {merge && item("You merged clusters.", "Separate them", () => changeRecipe({ merge: undefined }))}
    </p>
  );
}
