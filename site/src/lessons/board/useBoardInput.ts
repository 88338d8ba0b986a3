// Painting points and dragging centroids, by pointer and by keyboard.
import type { TargetedKeyboardEvent, TargetedPointerEvent } from "preact";
import { useRef, useState } from "preact/hooks";
import { BOARD } from "../../protocol";
import type { Place } from "../settings";

export interface Editable {
  points: readonly Place[];
  centroids?: readonly Place[];
  /** Lets the reader add and remove points. */
  painting?: { most: number; onPaint(points: readonly Place[]): void };
  /** Lets the reader move the centroids. */
  onCentroids?(centroids: readonly Place[]): void;
}

/** A pointer that is down, and the points or centroids as it has left them so far. */
type Stroke = { places: readonly Place[]; began: Place; reach: number; changed: boolean } & (
  | { kind: "add" | "erase" }
  | { kind: "move"; centroid: number }
);

const ARROWS: Record<string, Place> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, 1],
  ArrowDown: [0, -1],
};
/** In the board's units. */
const [KEY_STEP, REACH, SPACING] = [0.25, 0.22, 0.45];
/** On a phone, REACH is a few pixels, which no finger can hit. */
const FINGER_PX = 13;

const apart = (a: Place, b: Place) => Math.hypot(a[0] - b[0], a[1] - b[1]);
const onBoard = (x: number, y: number): Place => [
  Math.max(0, Math.min(BOARD[0], x)),
  Math.max(0, Math.min(BOARD[1], y)),
];
const nudged = ([x, y]: Place, [right, up]: Place) => onBoard(x + right * KEY_STEP, y + up * KEY_STEP);

function placeOf({ currentTarget, clientX, clientY }: TargetedPointerEvent<SVGSVGElement>): Place {
  const { left, bottom, width, height } = currentTarget.getBoundingClientRect();
  return onBoard(((clientX - left) / width) * BOARD[0], ((bottom - clientY) / height) * BOARD[1]);
}

function centroidOf({ target }: Event): number | undefined {
  const index = (target as Element).closest("[data-centroid]")?.getAttribute("data-centroid");
  return index ? Number(index) : undefined;
}

export function useBoardInput({ points, centroids = [], painting, onCentroids }: Editable) {
  // Pointer events can come faster than renders, so the stroke is also kept where they can read it.
  const latest = useRef<Stroke | null>(null);
  const [stroke, showStroke] = useState<Stroke | null>(null);
  const [cursor, setCursor] = useState<Place | null>(null);
  function setStroke(next: Stroke | null) {
    latest.current = next;
    showStroke(next);
  }

  function extended(stroke: Stroke, place: Place): Stroke {
    let { places } = stroke;
    // A hand that trembles has still only clicked.
    if (stroke.kind === "erase" && apart(place, stroke.began) < stroke.reach) return stroke;
    if (stroke.kind === "move") {
      // A click on a centroid is not a move.
      if (stroke.changed || apart(place, stroke.began) > stroke.reach / 2)
        places = places.with(stroke.centroid, place);
    } else if (stroke.kind === "erase") {
      const kept = places.filter((point) => apart(point, place) > Math.max(stroke.reach, SPACING));
      if (kept.length < places.length) places = kept;
    } else if (places.length < (painting?.most ?? 0)) {
      if (!stroke.changed || apart(places[places.length - 1], place) > SPACING) places = [...places, place];
    }
    return { ...stroke, places, changed: stroke.changed || places !== stroke.places };
  }

  function begun(place: Place, reach = REACH, centroid?: number): Stroke {
    const start = { began: place, reach, changed: false };
    if (centroid !== undefined) return { ...start, kind: "move", centroid, places: centroids };
    const distances = points.map((point) => apart(point, place));
    const least = Math.min(...distances);
    if (least > reach) return extended({ ...start, kind: "add", places: points }, place);
    return { ...start, kind: "erase", changed: true, places: points.toSpliced(distances.indexOf(least), 1) };
  }

  function commit(stroke: Stroke | null) {
    if (stroke?.changed) (stroke.kind === "move" ? onCentroids : painting?.onPaint)?.(stroke.places);
    setStroke(null);
  }

  // The arrows are taken only once Enter has raised the cursor, so that they still scroll and turn slides.
  function onKeyDown(event: TargetedKeyboardEvent<SVGSVGElement>) {
    const [arrow, centroid] = [ARROWS[event.key], centroidOf(event)];
    if (centroid !== undefined) {
      if (!arrow) return;
      onCentroids?.(centroids.with(centroid, nudged(centroids[centroid], arrow)));
    } else if (event.key === "Enter") {
      if (cursor) commit(begun(cursor));
      else setCursor([BOARD[0] / 2, BOARD[1] / 2]);
    } else if (cursor && (arrow || event.key === "Escape")) {
      setCursor(arrow ? nudged(cursor, arrow) : null);
    } else return;
    event.preventDefault();
  }

  const handlers = painting && {
    role: "application" as const,
    tabindex: 0,
    onKeyDown,
    onBlur: () => setCursor(null),
    // A click leaves the focus, and so the arrow keys, where they were.
    onMouseDown: (event: Event) => event.preventDefault(),
    onPointerDown(event: TargetedPointerEvent<SVGSVGElement>) {
      if (event.button || !event.isPrimary) return;
      event.currentTarget.setPointerCapture(event.pointerId);
      const finger = (FINGER_PX * BOARD[0]) / event.currentTarget.getBoundingClientRect().width;
      const reach = event.pointerType === "touch" ? Math.max(REACH, finger) : REACH;
      setStroke(begun(placeOf(event), reach, centroidOf(event)));
    },
    onPointerMove(event: TargetedPointerEvent<SVGSVGElement>) {
      if (latest.current && event.isPrimary) setStroke(extended(latest.current, placeOf(event)));
    },
    // A finger that starts on a centroid drags it; elsewhere, an upward or downward swipe scrolls the page.
    onTouchStart: (event: Event) => centroidOf(event) === undefined || event.preventDefault(),
    onPointerUp: () => commit(latest.current),
    onPointerCancel: () => setStroke(null),
  };
  return { stroke: stroke?.changed ? stroke : null, cursor, handlers };
}
