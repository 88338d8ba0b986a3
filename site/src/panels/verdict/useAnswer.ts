import type { Answer, Operation, Request } from "../../protocol";
import type { Analysis } from "../../protocol/results";
import { useAnswer as useLatest } from "../useAnswer";

export interface Pending<T> {
  /** The latest partial answer, then the whole one. */
  value?: T;
  error?: string;
}

/** Dragging the cut or the slider makes results faster than they are worth checking. */
const settled = () => new Promise((resolve) => setTimeout(resolve, 120));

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
  const asked = useLatest(name, request, { inputs: [analysis, detail], background: true, after: settled });
  return asked.inputs?.[0] === analysis ? { value: asked.answer, error: asked.error } : {};
}
