import { useEffect, useState } from "preact/hooks";
import { engine } from "../engine/client";
import type { Answer, Operation, Request } from "../protocol";

export interface Asked<Name extends Operation> {
  /** What `answer` or `error` belongs to. They stay until the next comes. */
  request?: Request<Name>;
  inputs?: readonly unknown[];
  /** The latest partial answer, then the whole one. */
  answer?: Answer<Name>;
  partial?: boolean;
  error?: string;
  /** False while these are about earlier inputs. */
  fresh: boolean;
}

interface Options {
  /** It asks again when one of these changes. By default, when `request` is another object. */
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
): Asked<Name> {
  const [asked, setAsked] = useState<Omit<Asked<Name>, "fresh">>({});
  useEffect(() => {
    const stop = new AbortController();
    const { signal } = stop;
    const show = (outcome: Partial<Asked<Name>>) =>
      signal.aborted || setAsked({ request, inputs, ...outcome });
    const onPartial = (answer: Answer<Name>) => show({ answer, partial: true });
    Promise.resolve(after?.())
      .then(() => engine.call(name, request, { signal, background, onPartial }))
      .then(
        (answer) => show({ answer }),
        (error) => show({ error: error.message }),
      );
    return () => stop.abort();
  }, [name, ...inputs]);
  return { ...asked, fresh: asked.inputs?.every((input, index) => input === inputs[index]) ?? false };
}
