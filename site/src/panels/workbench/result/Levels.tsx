import { useEffect, useRef } from "preact/hooks";
import { engine } from "../../../engine/client";
import type { AutoChoice, Recipe, Subject } from "../../../protocol";
import { exactly } from "../../../state/auto";
import { figureKind } from "../../../state/figures";
import type { Shown } from "../../../state/session";
import { same, without } from "../../../state/values";
import { assessment } from "../../../state/verdict";
import { changeRecipe } from "../../../state/workbench";
import { Segments } from "../controls";

/** Beyond this, the engine cannot keep the clusters of every level. */
const MOST_CELLS_AHEAD = 1_000_000;

const isAdopted = (own: Recipe, change: Recipe) =>
  Object.entries(change).every(([field, value]) => same(own[field as keyof Recipe], value));
const apartFromMethod = (recipe: Recipe) =>
  Object.entries(without(recipe, [...Object.keys(exactly({})), "metric"] as (keyof Recipe)[])).sort();

/** Auto's choice among coarser and finer ones. They stay after one is taken, so that the others can be tried. */
export function useLevels({ subject, analysis, display }: Shown) {
  const latest = useRef<{ asked: Subject; auto: AutoChoice; own: number }>(undefined);
  if (analysis.auto) latest.current = { asked: subject, auto: analysis.auto, own: analysis.clusters.count };
  const isIdle = assessment.value?.done;
  useEffect(() => {
    if (!isIdle || analysis.rows.length * analysis.receipt.features.length > MOST_CELLS_AHEAD) return;
    // Fitted and projected ahead, so that a level is there as soon as it is asked for.
    const stop = new AbortController();
    const options = { signal: stop.signal, background: true };
    for (const { change } of analysis.auto?.runners_up ?? []) {
      const level = { ...subject, recipe: { ...subject.recipe, ...exactly(change) } };
      engine
        .call("results.analyse", level, options)
        .then((found) =>
          engine.call("results.figure", { ...level, kind: figureKind(found, display) }, options),
        )
        .catch(() => {});
    }
    return () => stop.abort();
  }, [analysis, isIdle]);
  if (!latest.current) return null;
  const { asked, auto, own } = latest.current;
  const levels = new Map(auto.runners_up.map(({ labels, change }) => [1 + Math.max(...labels), change]));
  levels.set(own, { k: asked.recipe.k, metric: asked.recipe.metric });
  const ks = [...levels.keys()].sort((a, b) => a - b);
  const changeTo = (k: number) => exactly(levels.get(k) as Recipe);
  const isSameTable =
    asked.data === subject.data && same(apartFromMethod(asked.recipe), apartFromMethod(subject.recipe));
  const taken = analysis.auto ? own : ks.find((k) => isSameTable && isAdopted(subject.recipe, changeTo(k)));
  if (ks.length < 2 || !taken) return null;
  const title = (k: number) => `${k} ${k > own ? "segments" : k < own ? "broad groups" : "clusters"}`;
  return (
    <Segments
      label="Level of detail"
      value={String(taken)}
      options={ks.map((k) => [String(k), title(k)] as const)}
      onChange={(k) => changeRecipe(changeTo(Number(k)))}
    />
  );
}
