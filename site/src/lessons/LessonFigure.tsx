import type { ComponentType } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { engine } from "../engine/client";
import { Button, Problem } from "../panels/controls";
import type { Lessons } from "../protocol";
import { FIGURES } from "./catalogue";
import { type Change, type FigureProps, type Settings, settingsOf } from "./settings";
import { type State, useLesson } from "./useLesson";
import "./figures.css";

interface LessonFigureProps {
  /** Give the component this as its key too. */
  name: keyof Lessons;
  settings: Settings;
  /** How often Reset was pressed. Each press also stops whatever is playing. */
  resets: number;
  onChange(settings: Settings): void;
  onState?(state: State, error: string | null): void;
}

/** One interactive figure, complete in itself: the same in a lesson and in an embed. */
export function LessonFigure({ name, settings, resets, onChange, onState }: LessonFigureProps) {
  const { Component, position = "step" } = FIGURES[name];
  const Body = Component as ComponentType<FigureProps<keyof Lessons>>;
  // An answer holds every step, so moving through them asks nothing of the engine.
  const { answer, fresh, error, state } = useLesson(name, settingsOf({ ...settings, [position]: null }));
  const drawn = useRef<Settings>({});
  if (fresh) drawn.current = settings;
  useLayoutEffect(() => onState?.(state, error), [state, error]);

  const failed = engine.status.value.state === "failed";
  const wait = state === "loading" ? "Starting Python…" : "Computing…";
  const change = (change: Change) => onChange(settingsOf({ ...settings, ...change }));
  return (
    <div
      class="field lesson-figure"
      data-view={`lesson-${name}`}
      data-state={state}
      aria-busy={!fresh && !error}
    >
      <Problem text={error}>
        {Object.keys(settings).length > 0 && <Button label="Start afresh" onClick={() => onChange({})} />}
      </Problem>
      {answer && (
        <Body key={resets} answer={answer} settings={settings} drawn={drawn.current} change={change} />
      )}
      <p class="waiting" aria-hidden="true">
        {failed ? "This needs Python, which is not running" : wait}
      </p>
    </div>
  );
}
