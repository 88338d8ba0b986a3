import type { Analysis, ReadAs as Reading, Recipe } from "../../../protocol";
import { changeRecipe, editCell } from "../../../state/workbench";
import { Choice } from "../controls";
import "./read-as.css";

const take = (change: Recipe) =>
  changeRecipe(Object.fromEntries(Object.entries(change).map(([name, value]) => [name, value ?? undefined])));

/** What one point is. The present choice comes first, and a table that allows no other has no control. */
export function PointChoice({ points }: Reading) {
  if (points.length < 2) return null;
  return (
    <Choice
      label="One point for each"
      value={points[0].title}
      options={points.map(({ title }) => [title, title] as const)}
      onChange={(chosen) => take(points.find(({ title }) => title === chosen)?.change ?? {})}
    />
  );
}

/** How the table was read, with the likeliest other readings one click away. */
export function ReadAs({ analysis, editable }: { analysis: Analysis; editable?: boolean }) {
  const { read_as, odd_cell } = analysis;
  if (!read_as) return null;
  const { sentence, offers } = read_as;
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
          {editable && (
            <button type="button" class="link" onClick={() => editCell(odd_cell)}>
              Correct it
            </button>
          )}
        </span>
      )}
    </p>
  );
}
