// Looking things up in the package's tables of algorithms, metrics, linkages and Recipe choices.
import { ALGORITHMS, CHOICES, type Recipe } from "../protocol";

export const named = <Entry extends { name: string }>(entries: Entry[], name?: string) =>
  entries.find((entry) => entry.name === name);

/** The Recipe's fields whose change first reaches one of these stages. */
export const fieldsAt = (...stages: string[]) =>
  CHOICES.filter(({ stage }) => stages.includes(stage)).map(({ name }) => name as keyof Recipe);

/** Every algorithm's parameters, k included. The seed is not one, since the verdict uses it too. */
export const PARAMETERS = [...new Set(ALGORITHMS.flatMap(({ parameters }) => parameters))].filter(
  (name) => name !== "seed",
) as (keyof Recipe)[];
