import { useEffect, useState } from "preact/hooks";
import { engine, follow, type Load, type Outcome } from "../engine/client";
import type { Answer, Operation, Request } from "../protocol";

/** The latest outcome of `load`, which starts again when `inputs` change. Until it ends, `fresh` is false. */
export function useAsync<T>(load: Load<T>, inputs: readonly unknown[]) {
  const [latest, setLatest] = useState<Outcome<T> & { inputs?: readonly unknown[] }>({});
  useEffect(() => follow(load, (outcome) => setLatest({ ...outcome, inputs })), inputs);
  return { ...latest, fresh: latest.inputs?.every((input, index) => input === inputs[index]) ?? false };
}

interface Options {
  /** By default, it asks again when `request` is another object. */
  inputs?: readonly unknown[];
  background?: boolean;
  /** What to wait for before each call. */
  after?(): Promise<unknown>;
}

/** Asks the engine, and cancels the call when the inputs change or the component goes. */
export function useAnswer<Name extends Operation>(
  name: Name,
  request: Request<Name>,
  { inputs = [request], background, after }: Options = {},
) {
  const asked = useAsync<Answer<Name>>(
    (options) =>
      Promise.resolve(after?.()).then(() => engine.call(name, request, { ...options, background })),
    [...inputs],
  );
  /** With the default `inputs`, this is the request that the answer or the error belongs to. */
  const answered = asked.inputs?.[0] as Request<Name> | undefined;
  return { ...asked, answered };
}
