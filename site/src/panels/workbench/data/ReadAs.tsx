import type { Analysis, ReadAs as Reading } from "../../../protocol";
import { changeRecipe, editCell } from "../../../state/workbench";
import { Button, Choice } from "../../controls";

/** What one point is. The present choice comes first, and a table that allows no other has no control. */
export function PointChoice({ points }: Reading) {
  if (points.length < 2) return null;
  return (
    <Choice
      label="One point for each"
      value={points[0].title}
      options={points.map(({ title }) => title)}
      onChange={(_, place) => changeRecipe(points[place].change)}
    />
  );
}

/** How the table was read, with the likeliest other readings one click away. */
export function ReadAs({ analysis, editable }: { analysis: Analysis; editable?: boolean }) {
  const { read_as, odd_cell } = analysis;
  if (!read_as) return null;
  const { sentence, offers } = read_as;
  return (
    <p class="row help read-as">
      <span>{sentence}</span>
      {offers.map(({ title, change }) => (
        <Button key={title} label={title} class="link" onClick={() => changeRecipe(change)} />
      ))}
      {odd_cell && (
        <span>
          {odd_cell.sentence}{" "}
          {editable && <Button label="Correct it" class="link" onClick={() => editCell(odd_cell)} />}
        </span>
      )}
    </p>
  );
}
