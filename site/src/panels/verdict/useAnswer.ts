import { useEffect, useState } from "preact/hooks";
import { engine, isAbort } from "../../engine/client";
import type { Answer, Operation, Request } from "../../protocol";
import type { Analysis } from "../../protocol/results";

export interface Pending<T> {
  /** The latest partial answer, then the whole one. */
  value?: T;
  error?: string;
}

/** Dragging the cut or the slider makes results faster than they are worth checking. */
const SETTLING_MS = 120;

/**
 * Asks in the background about the result `analysis`, and again if `detail` changes. The answer
 * about an earlier result is never returned.
 */
export function useAnswer<Name extends Operation>(
  name: Name,
  request: Request<Name>,
  analysis: Analysis,
  detail = "",
): Pending<Answer<Name>> {
  const [state, setState] = useState<Pending<Answer<Name>> & { of?: Analysis }>({});
  useEffect(() => {
    const controller = new AbortController();
    const { signal } = controller;
    const show = (value: Answer<Name>) => signal.aborted || setState({ of: analysis, value });
    const fail = (error: Error) => isAbort(error) || setState({ of: analysis, error: error.message });
    const ask = () =>
      engine.call(name, request, { signal, background: true, onPartial: show }).then(show, fail);
    const timer = setTimeout(ask, SETTLING_MS);
    return () => {
      clearTimeout(timer);
      controller.abort();
    };
  }, [analysis, detail]);
  return state.of === analysis ? state : {};
}
