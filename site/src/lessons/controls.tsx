import type { ComponentChildren } from "preact";
import { useEffect, useState } from "preact/hooks";
import { Button, Segments, Select } from "../panels/controls";
import { another, type Change, type Setting, type Settings, within } from "./settings";

interface Changing {
  settings: Settings;
  change(change: Change): void;
}

export interface ChoiceProps<Name extends Setting> extends Changing {
  label: string;
  setting: Name;
  /** Titles by value. */
  options: Record<string, string>;
  /** It has the setting's default. */
  answer: Record<NoInfer<Name>, string>;
  /** What else a choice changes, even if it is the one that was already made. */
  also?: Change;
}

export function Choice<Name extends Setting>(props: ChoiceProps<Name>) {
  const { label, setting, options, answer, settings, change, also } = props;
  const value = settings[setting] ?? answer[setting];
  const choose = (each: string) => change({ [setting]: each, ...also });
  return <Segments label={label} value={value} options={Object.entries(options)} repeats onChange={choose} />;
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
  function nudge(to: number, sign: string, word: string) {
    const onClick = () => to >= min && to <= max && onChange(to);
    return (
      fine && <Button label={sign} tabindex={-1} aria-label={`${label}: one ${word}`} onClick={onClick} />
    );
  }
  return (
    <div class="row lesson-slider">
      <span aria-hidden="true">{label}</span>
      <input
        type="range"
        {...range}
        aria-label={label}
        aria-valuetext={text}
        onInput={(event) => onChange(event.currentTarget.valueAsNumber)}
      />
      {nudge(value - 1, "−", "fewer")}
      <b aria-hidden="true">{text ?? value}</b>
      {nudge(value + 1, "+", "more")}
    </div>
  );
}

export function NewPoints({ settings, change }: Changing) {
  return <Button label="New points" onClick={() => change({ seed: another(settings.seed) })} />;
}

/** Ready sets of points, another seed, or an empty board. `shapes` are titles by shape. */
export function PointsMenu(props: Changing & { shapes: Record<string, string>; shape: string }) {
  const { shapes, shape, settings, change } = props;
  const afresh = (choice: Change) => change({ points: null, centroids: null, step: null, ...choice });
  const own = settings.points !== undefined;
  const options = Object.entries(own ? { ...shapes, own: "Your points" } : shapes);
  const value = own ? "own" : (settings.shape ?? shape);
  return (
    <div class="row points-menu">
      <Select label="Points" options={options} value={value} onChange={(shape) => afresh({ shape })} />
      <NewPoints settings={settings} change={afresh} />
      <Button label="Clear" onClick={() => afresh({ points: "" })} />
    </div>
  );
}

interface Steps {
  /** The step to open on, and that from which Play starts again once it has reached `last`. */
  opening: number;
  first: number;
  last: number;
  /** Milliseconds a step. */
  pace: number;
}

/** The step that is asked for and the one that is `shown`, its buttons, and a `change` that stops Play. */
export function useSteps({ settings, drawn, change }: Changing & { drawn: Settings }, steps: Steps) {
  const { opening, first, last, pace } = steps;
  const [step, shown] = [settings, drawn].map((each) => within(each.step, opening, 0, last));
  /** False while the engine is still working out the steps. */
  const known = settings === drawn;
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
    <Button label={playing ? "Pause" : "Play"} class="play" off={last <= first} onClick={toggle} />
  );
  const back = <Button label="Back" off={!step} onClick={() => interrupt({ step: step - 1 })} />;
  return { step, shown, play, back, interrupt };
}

/** The one sentence that says what just happened. */
export function Sentence({ done, children }: { done?: boolean; children: ComponentChildren }) {
  return (
    <p class={done ? "sentence done" : "sentence"} role="status">
      {children}
    </p>
  );
}
