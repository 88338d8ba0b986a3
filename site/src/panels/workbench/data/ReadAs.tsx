import type { ReadAs as Reading, Recipe } from "../../../protocol";
import { changeRecipe } from "../../../state/workbench";
import "./read-as.css";

/** How the table was read, with the likeliest other readings one click away. */
export function ReadAs({ sentence, offers }: Reading) {
  const take = (change: Recipe) =>
    changeRecipe(
      Object.fromEntries(Object.entries(change).map(([name, value]) => [name, value ?? undefined])),
    );
  return (
    <p class="read-as">
      <span>{sentence}</span>
      {offers.map(({ title, change }) => (
        <button key={title} type="button" class="link" onClick={() => take(change)}>
          {title}
        </button>
      ))}
    </p>
  );
}
