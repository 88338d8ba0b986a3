import type { ComponentChildren } from "preact";
import { useEffect } from "preact/hooks";
import { engine, follow } from "../../engine/client";
import { AUTO, type Recipe } from "../../protocol";
import type { Shown } from "../../state/answers";
import { exactly } from "../../state/auto";
import { figureKind } from "../../state/figures";
import { assessment } from "../../state/findings";
import { same, until, without } from "../../state/values";
import { changeRecipe } from "../../state/workbench";
import { Choice } from "../controls";
import { useAsync } from "../useAnswer";

/** Beyond this, the engine cannot keep the clusters of every level. */
const MOST_CELLS_AHEAD = 1_000_000;

/** Auto's coarser and finer clusterings, if the one on show is among them. Otherwise `children`. */
export function Levels({ shown, children }: { shown: Shown; children: ComponentChildren }) {
  const { subject, analysis, display } = shown;
  const own: Recipe = { ...(analysis.auto && { algorithm: AUTO }), ...subject.recipe };
  const at = (change: Recipe) => ({ ...subject, recipe: without({ ...own, ...exactly(change) }, ["merge"]) });
  const isTaken = (change: Recipe) =>
    Object.entries(exactly(change)).every(([field, value]) => same(own[field as keyof Recipe], value));
  const open = at({});
  const { answer, fresh, inputs } = useAsync(
    async ({ signal }) => {
      if (!own.algorithm) return [];
      if (analysis.auto && isTaken({}) && !own.merge)
        return engine.call("results.levels", subject, { signal });
      // Auto may have to run for them, which must not hold up the verdict.
      await until(() => assessment.value?.done);
      return engine.call("results.levels", open, { signal, background: true });
    },
    [subject.data, JSON.stringify(Object.entries(open.recipe).sort()), Boolean(own.algorithm)],
  );
  // Taking a level may name a distance. The last levels stay until they are confirmed for that.
  const levels = ((fresh || (!analysis.auto && inputs?.[0] === subject.data)) && answer) || [];
  const taken = own.merge ? undefined : levels.find(({ change }) => isTaken(change));

  const isIdle = assessment.value?.done;
  useEffect(() => {
    const cells = analysis.rows.length * analysis.receipt.features.length;
    if (!isIdle || !analysis.auto || cells > MOST_CELLS_AHEAD) return;
    // Fitted and projected ahead, so that a level is there as soon as it is asked for.
    return follow(async ({ signal }) => {
      for (const { change } of levels) {
        const [level, options] = [at(change), { signal, background: true }];
        const kind = figureKind(await engine.call("results.analyse", level, options), display);
        await engine.call("results.figure", { ...level, kind }, options);
      }
    });
  }, [analysis, isIdle]);

  if (!taken || levels.length < 2) return children;
  return (
    <Choice
      label="Level of detail"
      value={taken.title}
      options={levels.map(({ title }) => title)}
      onChange={(_, place) => changeRecipe(exactly(levels[place].change))}
    />
  );
}
