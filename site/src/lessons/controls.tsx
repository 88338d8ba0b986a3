import type { ComponentChildren } from "preact";
import { useEffect, useState } from "preact/hooks";
import { another, type Change, type Setting, type Settings } from "./settings";

interface ActionProps {
  /** Unlike a disabled button, one that is off keeps the keyboard's focus. */
  off?: boolean;
  primary?: boolean;
  onClick(event: MouseEvent): void;
  children: ComponentChildren;
}

export function Action({ off, primary, onClick, children }: ActionProps) {
  return (
    <button
      type="button"
      class={primary && !off ? "primary" : undefined}
      aria-disabled={off}
      onClick={(event) => off || onClick(event)}
    >
      {children}
    </button>
  );
}

interface ChoiceProps<Name extends Setting> {
  label: string;
  setting: Name;
  /** Titles by value. */
  options: Record<string, string>;
  /** It has the setting's default. */
  answer: Record<NoInfer<Name>, string>;
  settings: Settings;
  change(change: Change): void;
  /** What else a choice changes. */
  also?: Change;
}

export function Choice<Name extends Setting>(props: ChoiceProps<Name>) {
  const { label, setting, options, answer, settings, change, also } = props;
  const value = settings[setting] ?? answer[setting];
  const choose = (option: string) => change({ [setting]: option, ...also });
  return (
    <fieldset class="segmented" aria-label={label}>
      {Object.entries(options).map(([option, title]) => (
        <button key={option} type="button" aria-pressed={option === value} onClick={() => choose(option)}>
          {title}
        </button>
      ))}
    </fieldset>
  );
}

interface SliderProps {
  label: string;
  value: number;
  /** What the value stands for, if not itself. */
  text?: string;
  min: number;
  max: number;
  /** Adds − and +, for a range too long to set exactly by finger. */
  fine?: boolean;
  onChange(value: number): void;
}

export function Slider({ label, text, fine, onChange, ...range }: SliderProps) {
  const { value, min, max } = range;
  // The slider takes the arrow keys, so these need no stop of their own.
  const nudge = (by: number, sign: string, word: string) =>
    fine && (
      <button
        type="button"
        tabindex={-1}
        aria-label={`${label}: one ${word}`}
        onClick={() => value + by >= min && value + by <= max && onChange(value + by)}
      >
        {sign}
      </button>
    );
  return (
    <div class="lesson-slider">
      <label>
        {label}
        <input
          type="range"
          {...range}
          aria-valuetext={text}
          onInput={(event) => onChange(event.currentTarget.valueAsNumber)}
        />
      </label>
      {nudge(-1, "−", "fewer")}
      <b aria-hidden="true">{text ?? value}</b>
      {nudge(1, "+", "more")}
    </div>
  );
}

interface PointsMenuProps {
  /** Titles by shape. */
  shapes: Record<string, string>;
  shape: string;
  settings: Settings;
  change(change: Change): void;
}

/** Ready sets of points, another seed, or an empty board. */
export function PointsMenu({ shapes, shape, settings, change }: PointsMenuProps) {
  const afresh = (choice: Change) => change({ points: null, centroids: null, step: null, ...choice });
  const own = settings.points !== undefined;
  return (
    <div class="row points-menu">
      <select
        aria-label="Points"
        value={own ? "own" : (settings.shape ?? shape)}
        onChange={(event) => afresh({ shape: event.currentTarget.value })}
      >
        {Object.entries(shapes).map(([name, title]) => (
          <option key={name} value={name}>
            {title}
          </option>
        ))}
        {own && <option value="own">Your points</option>}
      </select>
      <Action onClick={() => afresh({ seed: another(settings.seed) })}>New points</Action>
      <Action onClick={() => afresh({ points: "" })}>Clear</Action>
    </div>
  );
}

interface Steps {
  step: number;
  /** Where Play starts again from, once it has reached `last`. */
  first: number;
  last: number;
  /** Milliseconds a step. */
  pace: number;
  /** False while the engine is still working out the steps. */
  known: boolean;
  change(change: Change): void;
}

/** Whether the steps are playing, and a `change` for other controls, which stops them. */
export function usePlayer({ step, first, last, pace, known, change }: Steps) {
  const [playing, setPlaying] = useState(false);
  useEffect(() => {
    if (!playing || !known) return;
    if (step >= last) return setPlaying(false);
    const timer = setTimeout(() => change({ step: step + 1 }), pace);
    return () => clearTimeout(timer);
  }, [playing, known, step, last]);

  function toggle() {
    if (!playing) change({ step: step < last || !known ? step + 1 : first });
    setPlaying(!playing);
  }
  function interrupt(other: Change) {
    setPlaying(false);
    change(other);
  }
  const play = (
    <Action off={last <= first} onClick={toggle}>
      <span class="play">{playing ? "Pause" : "Play"}</span>
    </Action>
  );
  return { play, interrupt };
}

/** The one sentence that says what just happened. */
export function Sentence({ done, children }: { done?: boolean; children: ComponentChildren }) {
  return (
    <p class={done ? "sentence done" : "sentence"} role="status">
      {children}
    </p>
  );
}
