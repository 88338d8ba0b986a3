import { useRef } from "preact/hooks";
import type { Recipe } from "../../../protocol";
import { ALGORITHMS, AUTO, CHOICES, MAIN_ALGORITHMS, METRICS } from "../../../protocol";
import { exactly, isAuto, underAuto } from "../../../state/auto";
import { named } from "../../../state/registries";
import { changeRecipe, controls, workspace } from "../../../state/workbench";
import { Button, Check, Choice, Fold, NumberField, NumberInput, Segments } from "../../controls";
import { DistanceChoice, LinkageChoice, option, Parameter } from "./parameters";

const MAIN = ALGORITHMS.slice(0, MAIN_ALGORITHMS);
const BUTTONS = [[AUTO, "Auto"], ...MAIN.map(({ name, label }) => [name, label] as const)] as const;
const EVERY = [
  [AUTO, "Auto", "Tries several methods, and keeps the best supported."],
  ...ALGORITHMS.map(option),
] as const;
const SLIDER_REACH = 15;
const MOST_REACH = 50;

export function MethodPanel() {
  const { recipe, analysis } = controls.value;
  const own = workspace.value?.recipe ?? {};
  const algorithm = isAuto(own, analysis) ? null : (named(ALGORITHMS, recipe.algorithm) ?? MAIN[0]);
  const change = (change: Recipe) => changeRecipe(algorithm ? change : underAuto(own, change));
  const k = typeof recipe.k === "number" ? recipe.k : analysis?.clusters.count;
  const isKGiven = typeof own.k === "number";
  // A method that cannot find k takes over the one that Auto found.
  const switchTo = (name: string) =>
    changeRecipe(
      name === AUTO
        ? exactly({})
        : { algorithm: name, ...(!algorithm && !named(ALGORITHMS, name)?.finds_k && { k }) },
    );
  const metric = own.metric === "euclidean" ? undefined : named(METRICS, own.metric);
  const count = <ClusterCount k={k} most={analysis?.max_k} onChange={(k) => change({ k })} />;
  const name = algorithm?.name ?? AUTO;
  const hasButton = !algorithm || MAIN.includes(algorithm);
  const every = <Choice label="Algorithm" value={name} options={EVERY} onChange={switchTo} />;

  return (
    <section class="stack panel method-panel" aria-labelledby="method-title">
      <h2 id="method-title">Method</h2>
      <Segments label="Method" value={name} options={BUTTONS} onChange={switchTo} />
      {!hasButton && every}
      {algorithm && count}
      {algorithm?.finds_k && (
        <Check
          label="Let the method find k"
          checked={!isKGiven}
          onChange={(finds) => change({ k: finds ? undefined : k })}
        />
      )}
      {algorithm && algorithm.metrics.length > 0 && (
        <DistanceChoice recipe={recipe} metrics={algorithm.metrics} onChange={change} />
      )}
      {algorithm?.parameters.includes("linkage") && <LinkageChoice recipe={recipe} onChange={change} />}
      <Fold title="More options" detail={algorithm ? undefined : metric?.label}>
        {hasButton && every}
        {!algorithm && count}
        {!algorithm && isKGiven && (
          <Button label="Let Auto find k" class="link" onClick={() => change({ k: undefined })} />
        )}
        {!algorithm && <DistanceChoice recipe={recipe} onChange={change} />}
        {CHOICES.filter(({ name, label }) => label && algorithm?.parameters.includes(name)).map((choice) => (
          <Parameter key={choice.name} choice={choice} own={own} analysis={analysis} onChange={change} />
        ))}
        <NumberField label="Random seed" min={0} value={recipe.seed} onChange={(seed) => change({ seed })} />
        <p class="help">The same table, choices and seed always give the same result.</p>
      </Fold>
    </section>
  );
}

/** `k` is unknown until a method that finds it has run. */
function ClusterCount(props: { k?: number; most?: number; onChange(k: number | undefined): void }) {
  const { k, most = SLIDER_REACH, onChange } = props;
  // The slider's range only grows, or it would shrink under the pointer.
  const largest = useRef(SLIDER_REACH);
  largest.current = Math.min(Math.max(largest.current, k ?? 1), MOST_REACH);
  return (
    <div class="field">
      <label for="k">Clusters (k)</label>
      <div class="row stretch inline-field">
        <input
          id="k"
          type="range"
          min={1}
          max={Math.min(most, largest.current)}
          value={k ?? 1}
          onInput={(event) => onChange(event.currentTarget.valueAsNumber)}
        />
        <NumberInput label="Number of clusters" min={1} value={k} onChange={onChange} />
      </div>
    </div>
  );
}
