import type { Analysis, Recipe } from "../../../protocol";
import { changeRecipe, editCell } from "../../../state/workbench";
import "./read-as.css";

/** How the table was read, with the likeliest other readings one click away. */
export function ReadAs({ analysis: { read_as, odd_cell } }: { analysis: Analysis }) {
  if (!read_as) return null;
  const { sentence, offers } = read_as;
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
      {odd_cell && (
        <span>
          {odd_cell.sentence}{" "}
          <button type="button" class="link" onClick={() => editCell(odd_cell)}>
            Correct it
          </button>
        </span>
      )}
    </p>
  );
}
