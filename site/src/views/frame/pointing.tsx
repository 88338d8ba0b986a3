// Pointing at a figure's marks, by pointer or by keys. A figure finds what is there from its own geometry,
// which works alike for SVG and canvas and gives thin lines a generous target.
import type { Signal } from "@preact/signals";
import { type ComponentChildren, createContext, type HTMLAttributes } from "preact";
import { useContext, useState } from "preact/hooks";
import { type Box, over, type Point } from "../parts/geometry";
import type { Viewport } from "./viewport";

export interface Pointer {
  x: number;
  y: number;
  /** How far from it a mark may be. */
  reach: number;
}

/** Something that is pointed at, and its tooltip. */
export interface Target {
  title: string;
  lines: string[];
  /** A swatch before the title. */
  colour?: string;
  picture?: string;
  /** SVG. */
  highlight?: ComponentChildren;
  /** `add` is true if Shift or Ctrl was held. */
  pick?(add: boolean): void;
}

interface Surroundings {
  width: number;
  height: number;
  viewport: Viewport;
  pointer: Signal<Pointer | null>;
}

/** What a frame tells the controls that lie over its plot. */
export const Plot = createContext(undefined as unknown as Surroundings);

export const adds = (event: MouseEvent | KeyboardEvent) => event.shiftKey || event.ctrlKey || event.metaKey;

/** Half of a `translate`: to `start`, but never outside the `room`. 100% is the element's own size. */
export const keptWithin = (room: number, start: string) => `clamp(0px, ${start}, ${room}px - 100%)`;

const GAP = 14;

/** A target's highlight, and its tooltip beside `place` on the side that has more room. */
export function Pointed({ target, place: [x, y] }: { target: Target; place: Point }) {
  const { width, height } = useContext(Plot);
  const beside = (pixel: number, room: number) =>
    keptWithin(room, pixel < room / 2 ? `${pixel + GAP}px` : `${pixel - GAP}px - 100%`);
  return (
    <>
      <svg class={target.pick ? "highlight picks" : "highlight"} aria-hidden="true">
        {target.highlight}
      </svg>
      <div class="figure-tip raised" style={{ translate: `${beside(x, width)} ${beside(y, height)}` }}>
        {target.picture && <img src={target.picture} alt="" referrerpolicy="no-referrer" />}
        {target.colour && <span style={{ color: target.colour }}>● </span>}
        <strong>{target.title.slice(0, 300)}</strong>
        {target.lines.map((line) => (
          <div>{line.slice(0, 300)}</div>
        ))}
      </div>
    </>
  );
}

interface RegionProps extends HTMLAttributes<HTMLDivElement> {
  label: string;
  box: Box;
  /** Says whether it had a use for the key. Arrows that it leaves pan the figure. */
  onKey?(event: KeyboardEvent): boolean;
  /** For a screen reader. */
  status?: string;
}

/** An invisible stop for the Tab key, over the part of the plot that its keys work on. */
export function Region({ label, box, onKey, status, ...rest }: RegionProps) {
  const { viewport, pointer } = useContext(Plot);
  function onKeyDown(event: KeyboardEvent) {
    // The tooltip of a resting mouse would hide what the keys do.
    pointer.value = null;
    if (!onKey?.(event) && !viewport.panByKey(event.key)) return;
    event.preventDefault();
    event.stopPropagation();
  }
  const stop = { role: "application", tabIndex: 0, "aria-label": label, onKeyDown } as const;
  return (
    <div class="figure-region" style={over(box)} {...stop} {...rest}>
      <span class="visually-hidden" aria-live="polite">
        {status}
      </span>
    </div>
  );
}

export interface WalkerProps<Cursor> {
  label: string;
  box: Box;
  start: Cursor;
  /** Where this key takes the cursor, if it is one that moves it. */
  moved(cursor: Cursor, key: string): Cursor | undefined;
  target(cursor: Cursor): Target;
  place(cursor: Cursor): Point;
}

/** A region with a cursor, which shows what hovering would. Enter acts as a click. */
export function Walker<Cursor>({ start, moved, target, place, ...region }: WalkerProps<Cursor>) {
  const { pointer } = useContext(Plot);
  const [cursor, setCursor] = useState(start);
  const [isShown, setShown] = useState(false);
  function onKey(event: KeyboardEvent) {
    const [next, picks] = [moved(cursor, event.key), event.key === "Enter" || event.key === " "];
    setShown(next !== undefined);
    setCursor(next ?? cursor);
    if (picks) target(cursor).pick?.(adds(event));
    return picks || next !== undefined;
  }
  const shown = isShown && !pointer.value ? target(cursor) : undefined;
  const status = shown && [shown.title, ...shown.lines].join(". ");
  return (
    <>
      <Region
        {...region}
        status={status}
        onKey={onKey}
        onFocus={() => setShown(true)}
        onBlur={() => setShown(false)}
      />
      {shown && <Pointed target={shown} place={place(cursor)} />}
    </>
  );
}
