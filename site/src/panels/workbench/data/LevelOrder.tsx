import type { ColumnUse, Recipe } from "../../../protocol";
import { unlessEmpty, without } from "../../../state/values";
import { changeRecipe } from "../../../state/workbench";
import { Button, Check } from "../../controls";

/** Whether a column's answers are in order, and which. `recipe` has only what the user chose. */
export function LevelOrder({ column, recipe }: { column: ColumnUse; recipe: Recipe }) {
  const { name } = column;
  const levels = recipe.levels?.[name] ?? column.levels;
  const isOrdered = name in (recipe.levels ?? {}) || (column.numeric && !recipe.categories?.includes(name));
  const others = (recipe.categories ?? []).filter((each) => each !== name);
  const setOrder = (order: readonly string[]) =>
    changeRecipe({ levels: { ...recipe.levels, [name]: [...order] }, categories: unlessEmpty(others) });
  const dropOrder = () =>
    changeRecipe({
      levels: unlessEmpty(without(recipe.levels ?? {}, [name])),
      categories: [...others, name],
    });
  const move = (place: number, step: number, words: string, arrow: string) => (
    <Button
      label={arrow}
      class="quiet"
      aria-label={`Move ${levels[place]} ${words}`}
      off={!(place + step in levels)}
      onClick={() => setOrder(levels.with(place, levels[place + step]).with(place + step, levels[place]))}
    />
  );
  return (
    <div class="level-order">
      <Check
        label="In order, lowest first"
        checked={isOrdered}
        onChange={(on) => (on ? setOrder(levels) : dropOrder())}
      />
      <ol class="plain" aria-label={`Levels of ${name}`}>
        {levels.map((level, place) => (
          <li key={level}>
            <span title={level}>{level}</span>
            {move(place, -1, "up", "↑")}
            {move(place, 1, "down", "↓")}
          </li>
        ))}
      </ol>
    </div>
  );
}
