import { useEffect, useRef, useState } from "preact/hooks";
import { engine, isAbort } from "../engine/client";
import { firstAnswer } from "../engine/first";
import type { Lessons } from "../protocol/lessons";
import type { Settings } from "./settings";

export type State = "loading" | "working" | "ready" | "error";
type Answer = Lessons[keyof Lessons];

interface Held {
  answer: Answer;
  /** The request that it answers. */
  key: string;
  /** False for the answer that the build computed. */
  live: boolean;
}

const DEFAULTS = "{}";

/** The build's answer at once, then the engine's to the latest `request`. */
export function useAnswer(name: keyof Lessons, request: Settings) {
  const key = JSON.stringify(request);
  const [held, setHeld] = useState<Held | null>(null);
  const [failure, setFailure] = useState<{ key: string; message: string } | null>(null);
  const first = useRef<Promise<void>>(undefined);

  useEffect(() => {
    const running = new AbortController();
    const { signal } = running;
    first.current ??= firstAnswer<Answer>(`lesson-${name}`).then(
      (answer) => setHeld({ answer, key: DEFAULTS, live: false }),
      // Without the early picture, the live one still comes.
      () => {},
    );
    const background = key === DEFAULTS && !held?.live;
    setFailure(null);
    first.current
      .then(() => engine.call("lessons.figure", { name, settings: request }, { signal, background }))
      .then((answer) => signal.aborted || setHeld({ answer, key, live: true }))
      .catch((error) => signal.aborted || isAbort(error) || setFailure({ key, message: error.message }));
    return () => running.abort();
  }, [key]);

  const error = failure?.key === key ? failure.message : null;
  const fresh = held?.key === key;
  const state: State = error ? "error" : !held?.live ? "loading" : fresh ? "ready" : "working";
  return { answer: held?.answer, fresh, error, state };
}
