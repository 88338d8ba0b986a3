// Looking things up in the package's tables of algorithms, metrics, linkages and Recipe choices.
import { ALGORITHMS, AUTO, CHOICES, type Recipe } from "../protocol";

export const named = <Entry extends { name: string }>(entries: Entry[], name?: string) =>
  entries.find((entry) => entry.name === name);

/** The Recipe's fields whose change first reaches one of these stages. */
export const fieldsAt = (...stages: string[]) =>
  CHOICES.filter(({ stage }) => stages.includes(stage)).map(({ name }) => name as keyof Recipe);

/** Every algorithm's parameters, k included. The seed is not one, since the verdict uses it too. */
export const PARAMETERS = [...new Set(ALGORITHMS.flatMap(({ parameters }) => parameters))].filter(
  (name) => name !== "seed",
) as (keyof Recipe)[];

/** The fields of `recipe` that its algorithm cannot take, or that Auto is to choose. */
export function unsuitedFields(recipe: Recipe): (keyof Recipe)[] {
  if (recipe.algorithm === AUTO) return PARAMETERS;
  const algorithm = named(ALGORITHMS, recipe.algorithm);
  if (!algorithm) return [];
  const fields = [...algorithm.foreign] as (keyof Recipe)[];
  if (!(algorithm.metrics as string[]).includes(recipe.metric ?? "")) fields.push("metric");
  if (recipe.blanks === "pairwise" && !algorithm.skips_blanks) fields.push("blanks");
  return fields;
}
