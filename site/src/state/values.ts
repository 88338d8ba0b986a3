// Helpers for plain, JSON-like values, and for waiting.
import { effect } from "@preact/signals";

export const same = (a: unknown, b: unknown) => JSON.stringify(a) === JSON.stringify(b);

/** `values` without `fields`, and without any field that is undefined. */
export function without<Values extends object>(values: Values, fields: readonly (keyof Values)[]): Values {
  const kept = Object.entries(values).filter(
    ([field, value]) => value !== undefined && !fields.includes(field as keyof Values),
  );
  return Object.fromEntries(kept) as Values;
}

export const unlessEmpty = <Values extends object>(values: Values) =>
  Object.keys(values).length ? values : undefined;

export const pause = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));

/** Resolves once `isMet`, which reads signals. */
export function until(isMet: () => unknown): Promise<void> {
  let dispose = () => {};
  return new Promise<void>((resolve) => {
    dispose = effect(() => void (isMet() && resolve()));
  }).then(dispose);
}

export const randomId = () => crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);
