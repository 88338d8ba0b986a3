import { Fragment } from "preact";
import { useState } from "preact/hooks";
import type { ColumnUse, Recipe, Subject } from "../../../protocol";
import { unlessEmpty, without } from "../../../state/values";
import { changeRecipe } from "../../../state/workbench";
import { counted } from "../../../views/numbers";
import { Button, Check, Choice, columnOptions, NumberInput } from "../../controls";
import { useAnswer } from "../../useAnswer";
import { LevelOrder } from "./LevelOrder";

const MOST_LISTED = 80;

interface ChoicesProps {
  /** Only what the user chose. */
  recipe: Recipe;
  /** With what the table's kind proposed. */
  settled?: Recipe;
  columns: ColumnUse[];
}

/** Which columns drive the clusters, and how much. */
export function ColumnChoices({ recipe, settled, columns }: ChoicesProps) {
  const [filter, setFilter] = useState("");
  const [ordering, setOrdering] = useState<string>();
  const label = recipe.label ?? columns.find(({ role }) => role === "label")?.name ?? "";
  const candidates = columns.filter(({ name, role }) => name !== label && role !== "picture");
  const matching = candidates.filter(({ name }) => name.toLowerCase().includes(filter.toLowerCase()));
  const weights = new Map(Object.entries({ ...settled?.weights, ...recipe.weights }));
  const roles = new Map(Object.entries(recipe.roles ?? {}));
  const isFeature = ({ name, role }: ColumnUse) =>
    weights.get(name) !== 0 &&
    (roles.has(name)
      ? roles.get(name) === "feature"
      : (recipe.columns?.includes(name) ?? role === "feature"));
  const log = recipe.log ?? settled?.log;
  const logged =
    log === true
      ? columns.filter((column) => column.numeric && isFeature(column)).map(({ name }) => name)
      : log || [];

  const weighted = (name: string, weight: number) =>
    unlessEmpty(
      without(
        { ...recipe.weights, [name]: weight },
        weight === 1 && settled?.weights?.[name] === undefined ? [name] : [],
      ),
    );
  const setFeature = (name: string, on: boolean) =>
    changeRecipe({
      roles: { ...recipe.roles, [name]: on ? "feature" : "describe" },
      ...(weights.get(name) === 0 && { weights: weighted(name, 1) }),
    });
  const setLog = (name: string, on: boolean) =>
    changeRecipe({
      log: unlessEmpty(on ? [...logged, name] : logged.filter((each) => each !== name)) ?? false,
    });
  const setWeight = (name: string, weight = 1) => changeRecipe({ weights: weighted(name, weight) });
  const untickAll = () =>
    changeRecipe({
      columns: [],
      roles: Object.fromEntries([...roles].filter(([, role]) => role !== "feature")),
    });
  const reset = () =>
    changeRecipe({
      columns: undefined,
      roles: undefined,
      weights: undefined,
      levels: undefined,
      categories: undefined,
      log: recipe.log === true || undefined,
    });
  const names = columns.map(({ name }) => name);

  return (
    <>
      {candidates.length > 20 && (
        <input
          type="search"
          aria-label="Find a column"
          placeholder="Find a column"
          onInput={(event) => setFilter(event.currentTarget.value)}
        />
      )}
      <table class="columns">
        <thead>
          <tr>
            <th>Cluster on</th>
            <th>Log</th>
            <th>Weight</th>
          </tr>
        </thead>
        <tbody>
          {matching.slice(0, MOST_LISTED).map((column) => {
            const { name, numeric } = column;
            const on = isFeature(column);
            const hasLevels = on && column.levels.length > 0;
            return (
              <Fragment key={name}>
                <tr>
                  <td>
                    <Check label={name} checked={on} onChange={(to) => setFeature(name, to)} />
                  </td>
                  <td>
                    {hasLevels && (
                      <Button
                        label="⇅"
                        class="quiet"
                        title="Order the answers"
                        aria-label={`Order of ${name}`}
                        aria-expanded={ordering === name}
                        onClick={() => setOrdering(ordering === name ? undefined : name)}
                      />
                    )}
                    {on && numeric && !hasLevels && (
                      <input
                        type="checkbox"
                        aria-label={`Log of ${name}`}
                        checked={logged.includes(name)}
                        onChange={(event) => setLog(name, event.currentTarget.checked)}
                      />
                    )}
                  </td>
                  <td>
                    {on && (
                      <NumberInput
                        label={`Weight of ${name}`}
                        min={0}
                        step="any"
                        value={weights.get(name) ?? 1}
                        onChange={(weight) => setWeight(name, weight)}
                      />
                    )}
                  </td>
                </tr>
                {hasLevels && ordering === name && (
                  <tr>
                    <td colSpan={3}>
                      <LevelOrder column={column} recipe={recipe} />
                    </td>
                  </tr>
                )}
              </Fragment>
            );
          })}
        </tbody>
      </table>
      {matching.length > MOST_LISTED && (
        <p class="help">Search to reach the other {counted(matching.length - MOST_LISTED, "column")}.</p>
      )}
      <div class="row">
        <Button label="Untick all" onClick={untickAll} />
        <Button label="Reset" onClick={reset} />
      </div>
      <Choice
        label="Name rows by"
        value={label}
        options={[["", label ? "Automatic" : "Row number"], ...columnOptions(names, label)]}
        onChange={(name) => changeRecipe({ label: name || undefined })}
      />
    </>
  );
}

/** The same from the table alone, since a Recipe that is refused gives no result to list the columns. */
export function ColumnChoicesWithoutResult({ data, recipe }: Subject) {
  const { answer } = useAnswer("tables.preview", { data, recipe }, { inputs: [data, recipe] });
  const columns = answer?.table?.columns.map(({ name, role, kind }) => ({
    name,
    role,
    numeric: kind === "number",
    levels: [],
  }));
  return columns ? (
    <ColumnChoices recipe={recipe} columns={columns} />
  ) : (
    <p class="help">{answer?.problem}</p>
  );
}
