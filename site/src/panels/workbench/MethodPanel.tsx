import { useRef } from "preact/hooks";
import type { Analysis, Recipe } from "../../protocol";
import { ALGORITHMS, CHOICES, LINKAGES, MAIN_ALGORITHMS, METRICS } from "../../protocol";
import { named } from "../../state/registries";
import { changeRecipe, workspace } from "../../state/workbench";
import { Check, Choice, Fold, NumberField, NumberInput, Segments } from "./controls";

const option = ({ name, label, help }: { name: string; label: string; help: string }) =>
  [name, label, help] as const;

const MAIN = ALGORITHMS.slice(0, MAIN_ALGORITHMS);
const OTHERS = ALGORITHMS.slice(MAIN_ALGORITHMS);
const SLIDER_REACH = 15;
const MOST_REACH = 50;

interface MethodProps {
  /** The user's choices over the engine's defaults. */
  recipe: Recipe;
  analysis: Analysis | undefined;
}

export function MethodPanel({ recipe, analysis }: MethodProps) {
  const algorithm = named(ALGORITHMS, recipe.algorithm) ?? ALGORITHMS[0];
  const isMain = MAIN.includes(algorithm);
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
        value={isMain ? algorithm.name : OTHERS[0].name}
        options={[...MAIN.map(({ name, label }) => [name, label] as const), [OTHERS[0].name, "More"]]}
        onChange={(algorithm) => changeRecipe({ algorithm })}
      />
      {!isMain && (
        <Choice
          label="Algorithm"
          value={algorithm.name}
          options={OTHERS.map(option)}
          onChange={(algorithm) => changeRecipe({ algorithm })}
        />
      )}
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
      {algorithm.finds_k && (
        <Check
          label="Let the method find k"
          checked={typeof workspace.value?.recipe.k !== "number"}
          onChange={(finds) => changeRecipe({ k: finds ? undefined : k })}
        />
      )}
      {algorithm.metrics.length > 0 && <DistanceChoices recipe={recipe} metrics={algorithm.metrics} />}
      <Fold title="Options">
        {CHOICES.filter(({ name, label }) => label && algorithm.parameters.includes(name)).map((choice) => (
          <Parameter
            key={choice.name}
            choice={choice}
            value={recipe[choice.name as keyof Recipe]}
            placeholder={choice.stage === "cut" ? analysis?.tree?.cut_height?.toPrecision(3) : undefined}
          />
        ))}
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

/** The control for one of the algorithm's own parameters. */
function Parameter(props: { choice: (typeof CHOICES)[number]; value: unknown; placeholder?: string }) {
  const { name, label, options, help, stage } = props.choice;
  const onChange = (value: unknown) => changeRecipe({ [name]: value });
  return options.length ? (
    <Choice
      label={label as string}
      value={props.value as string}
      options={options.map((each) => [each, each, help] as const)}
      onChange={onChange}
    />
  ) : (
    <>
      <NumberField
        label={label as string}
        min={0}
        step="any"
        value={props.value as number | undefined}
        placeholder={props.placeholder}
        onChange={onChange}
      />
      {stage === "fit" && <p class="help">{help}</p>}
    </>
  );
}

function DistanceChoices({ recipe, metrics }: { recipe: Recipe; metrics: string[] }) {
  const { metric = "euclidean", linkage = "ward" } = recipe;
  const hasLinkage = named(ALGORITHMS, recipe.algorithm)?.parameters.includes("linkage");
  const suits = (linkage: string, metric: string) => named(LINKAGES, linkage)?.metrics.includes(metric);
  const given = named(METRICS, metric)?.precomputed ?? false;
  return (
    <>
      <Choice
        label="Distance"
        value={metric}
        options={METRICS.filter(
          ({ name, precomputed }) => precomputed === given && metrics.includes(name),
        ).map(option)}
        onChange={(metric) =>
          changeRecipe({ metric, ...(!suits(linkage, metric) && { linkage: undefined }) })
        }
      />
      {hasLinkage && (
        <Choice
          label="Linkage"
          value={linkage}
          options={LINKAGES.map(option)}
          unavailable={(each) => !suits(each, metric)}
          onChange={(linkage) => changeRecipe({ linkage })}
        />
      )}
    </>
  );
}
