import { useMemo, useRef, useState } from "preact/hooks";
import { firstAnswer } from "../engine/first";
import { useAnswer } from "../panels/useAnswer";
import type { Lessons } from "../protocol";
import type { Settings } from "./settings";

export type State = "loading" | "working" | "ready" | "error";
type Answer = Lessons[keyof Lessons];

/** The build's answer at once, then the engine's to the latest `settings`. A failure keeps the last answer. */
export function useLesson(name: keyof Lessons, settings: Settings) {
  const [early, setEarly] = useState<Answer>();
  // Without the early picture, the live one still comes.
  const first = useMemo(() => firstAnswer<Answer>(`lesson-${name}`).then(setEarly, () => {}), []);
  const live = useRef<Answer>(undefined);
  const untouched = Object.keys(settings).length === 0 && !live.current;
  const asked = useAnswer(
    "lessons.figure",
    { name, settings },
    { inputs: [JSON.stringify(settings)], background: untouched, after: () => first },
  );
  live.current = (asked.answer as Answer | undefined) ?? live.current;

  const error = (asked.fresh && asked.error) || null;
  const done = asked.fresh && !asked.partial;
  const state: State = error ? "error" : !live.current ? "loading" : done ? "ready" : "working";
  const fresh = !error && (asked.fresh || (untouched && early !== undefined));
  return { answer: live.current ?? early, fresh, error, state };
}
