import { useRef } from "preact/hooks";
import type { Analysis, Recipe } from "../../protocol";
import { type Described, LINKAGES, METRICS, named } from "../../protocol/methods";
import { changeRecipe } from "../../state/workbench";
import { Choice, Fold, NumberField, NumberInput, Segments } from "./controls";

const ALGORITHMS = [
  ["kmeans", "k-means"],
  ["tree", "Tree"],
] as const;
const SLIDER_REACH = 15;
const MOST_REACH = 50;

interface MethodProps {
  /** The user's choices over the engine's defaults. */
  recipe: Recipe;
  analysis: Analysis | undefined;
}

export function MethodPanel({ recipe, analysis }: MethodProps) {
  const tree = recipe.algorithm === "tree";
  const k = typeof recipe.k === "number" ? recipe.k : (analysis?.clusters.count ?? 3);
  // The slider's range only grows, or it would shrink under the pointer.
  const largest = useRef(SLIDER_REACH);
  largest.current = Math.min(Math.max(largest.current, k), MOST_REACH);
  const reach = Math.min(analysis?.max_k ?? SLIDER_REACH, largest.current);
  return (
    <section class="panel method-panel" aria-labelledby="method-title">
      <h2 id="method-title">Method</h2>
      <Segments
        label="Method"
        value={recipe.algorithm ?? "kmeans"}
        options={ALGORITHMS}
        onChange={(algorithm) => changeRecipe({ algorithm })}
      />
      <div class="field">
        <label for="k">Clusters (k)</label>
        <div class="slider">
          <input
            id="k"
            type="range"
            min={1}
            max={reach}
            value={k}
            onInput={(event) => changeRecipe({ k: event.currentTarget.valueAsNumber })}
          />
          <NumberInput label="Number of clusters" min={1} value={k} onChange={(k) => changeRecipe({ k })} />
        </div>
      </div>
      {tree && <TreeChoices recipe={recipe} />}
      <Fold title="More">
        {tree && (
          <NumberField
            label="Cut at height"
            min={0}
            step="any"
            value={recipe.height}
            placeholder={analysis?.tree?.cut_height.toPrecision(3)}
            onChange={(height) => changeRecipe({ height })}
          />
        )}
        <NumberField
          label="Random seed"
          min={0}
          value={recipe.seed}
          onChange={(seed) => changeRecipe({ seed })}
        />
        <p class="help">The same table, choices and seed always give the same result.</p>
      </Fold>
    </section>
  );
}

function TreeChoices({ recipe: { metric = "euclidean", linkage = "ward" } }: { recipe: Recipe }) {
  const suits = (linkage: string, metric: string) => named(LINKAGES, linkage)?.metrics.includes(metric);
  const option = ({ name, label, help }: Described) => [name, label, help] as const;
  return (
    <>
      <Choice
        label="Distance"
        value={metric}
        options={METRICS.filter(({ name }) => (name === "precomputed") === (metric === "precomputed")).map(
          option,
        )}
        onChange={(metric) =>
          changeRecipe({ metric, ...(!suits(linkage, metric) && { linkage: undefined }) })
        }
      />
      <Choice
        label="Linkage"
        value={linkage}
        options={LINKAGES.map(option)}
        unavailable={(each) => !suits(each, metric)}
        onChange={(linkage) => changeRecipe({ linkage })}
      />
    </>
  );
}
