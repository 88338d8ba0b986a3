import type { Analysis, Answer, Operation, Request } from "../../protocol";
import { useAnswer } from "../useAnswer";

export interface Pending<T> {
  /** The latest partial answer, then the whole one. */
  value?: T;
  error?: string;
}

/** Dragging the cut or the slider makes results faster than they are worth checking. */
const settled = () => new Promise((resolve) => setTimeout(resolve, 120));

/**
 * Asks about the result `analysis`, and again if `detail` changes. The answer about an earlier
 * result is never returned. Only what the user is waiting to see is `urgent`.
 */
export function useCheck<Name extends Operation>(
  name: Name,
  request: Request<Name>,
  analysis: Analysis,
  { detail = "", urgent = false } = {},
): Pending<Answer<Name>> {
  const options = urgent ? {} : { background: true, after: settled };
  const asked = useAnswer(name, request, { inputs: [analysis, detail], ...options });
  return asked.inputs?.[0] === analysis ? { value: asked.answer, error: asked.error } : {};
}
