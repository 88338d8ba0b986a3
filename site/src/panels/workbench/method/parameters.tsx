// The controls for an algorithm's own choices.
import { type Analysis, type CHOICES, LINKAGES, METRICS, type Recipe } from "../../../protocol";
import { named } from "../../../state/registries";
import { Choice, NumberField } from "../../controls";

export const option = ({ name, label, help }: { name: string; label: string; help: string }) =>
  [name, label, help] as const;

const suits = (linkage: string, metric: string) => named(LINKAGES, linkage)?.metrics.includes(metric);

interface ChoiceProps {
  /** The user's choices over the engine's defaults. */
  recipe: Recipe;
  onChange(change: Recipe): void;
}

/** Offers `metrics`, or else all. */
export function DistanceChoice({ recipe, metrics, onChange }: ChoiceProps & { metrics?: string[] }) {
  const { metric = "euclidean", linkage = "ward" } = recipe;
  const given = named(METRICS, metric)?.precomputed ?? false;
  const offered = METRICS.filter(
    ({ name, precomputed }) => precomputed === given && (!metrics || metrics.includes(name)),
  );
  return (
    <Choice
      label="Distance"
      value={metric}
      options={offered.map(option)}
      onChange={(metric) => onChange({ metric, ...(!suits(linkage, metric) && { linkage: undefined }) })}
    />
  );
}

export function LinkageChoice({ recipe: { metric = "euclidean", linkage = "ward" }, onChange }: ChoiceProps) {
  return (
    <Choice
      label="Linkage"
      value={linkage}
      options={LINKAGES.map(option)}
      unavailable={(each) => !suits(each, metric)}
      onChange={(linkage) => onChange({ linkage })}
    />
  );
}

interface ParameterProps extends Pick<ChoiceProps, "onChange"> {
  choice: (typeof CHOICES)[number];
  /** Only what the user chose. */
  own: Recipe;
  analysis: Analysis | undefined;
}

/** A number that the user left open shows, in grey, what the method took. */
export function Parameter({ choice, own, analysis, onChange }: ParameterProps) {
  const { options, help, stage } = choice;
  const [name, label] = [choice.name as keyof Recipe, choice.label as string];
  const change = (value: unknown) => onChange({ [name]: value });
  if (options.length) {
    const titled = options.map(([value, title]) => [value, title, help] as const);
    return (
      <Choice label={label} value={String(own[name] ?? titled[0][0])} options={titled} onChange={change} />
    );
  }
  const taken = stage === "cut" ? analysis?.tree?.cut_height?.toPrecision(3) : analysis?.recipe[name];
  return (
    <>
      <NumberField
        label={label}
        min={0}
        step="any"
        value={own[name] as number | undefined}
        placeholder={taken?.toString()}
        onChange={change}
      />
      {stage === "fit" && <p class="help">{help}</p>}
    </>
  );
}
