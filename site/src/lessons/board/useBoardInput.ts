// Painting points and dragging centroids, by pointer and by keyboard.

import { useSignal } from "@preact/signals";
import type { TargetedKeyboardEvent, TargetedPointerEvent } from "preact";
import { useState } from "preact/hooks";
import { BOARD } from "../../protocol";
import { ARROWS, clamp, type Point } from "../../views/parts/geometry";

export interface Editable {
  points: Point[];
  centroids?: Point[];
  /** Lets the reader add and remove points. */
  painting?: { most: number; onPaint(points: Point[]): void };
  /** Lets the reader move the centroids. */
  onCentroids?(centroids: Point[]): void;
}

/** A pointer that is down, and the points or centroids as it has left them so far. */
type Stroke = { places: Point[]; began: Point; reach: number; changed: boolean } & (
  | { kind: "add" | "erase" }
  | { kind: "move"; centroid: number }
);

/** In the board's units. */
const [KEY_STEP, REACH, SPACING] = [0.25, 0.22, 0.45];
/** On a phone, REACH is a few pixels, which no finger can hit. */
const FINGER_PX = 13;

const apart = (a: Point, b: Point) => Math.hypot(a[0] - b[0], a[1] - b[1]);
const onBoard = (x: number, y: number): Point => [clamp(x, 0, BOARD[0]), clamp(y, 0, BOARD[1])];
const nudged = ([x, y]: Point, [right, down]: Point) => onBoard(x + right * KEY_STEP, y - down * KEY_STEP);

function placeOf({ currentTarget, clientX, clientY }: TargetedPointerEvent<SVGSVGElement>): Point {
  const { left, bottom, width, height } = currentTarget.getBoundingClientRect();
  return onBoard(((clientX - left) / width) * BOARD[0], ((bottom - clientY) / height) * BOARD[1]);
}

function centroidOf({ target }: Event): number | undefined {
  const index = (target as Element).closest("[data-centroid]")?.getAttribute("data-centroid");
  return index ? Number(index) : undefined;
}

export function useBoardInput({ points, centroids = [], painting, onCentroids }: Editable) {
  const stroke = useSignal<Stroke | null>(null);
  const [cursor, setCursor] = useState<Point | null>(null);

  function extended(stroke: Stroke, place: Point): Stroke {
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

  function begun(place: Point, reach = REACH, centroid?: number): Stroke {
    const start = { began: place, reach, changed: false };
    if (centroid !== undefined) return { ...start, kind: "move", centroid, places: centroids };
    const distances = points.map((point) => apart(point, place));
    const least = Math.min(...distances);
    if (least > reach) return extended({ ...start, kind: "add", places: points }, place);
    return { ...start, kind: "erase", changed: true, places: points.toSpliced(distances.indexOf(least), 1) };
  }

  function commit(ended: Stroke | null) {
    if (ended?.changed) (ended.kind === "move" ? onCentroids : painting?.onPaint)?.(ended.places);
    stroke.value = null;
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
      stroke.value = begun(placeOf(event), reach, centroidOf(event));
    },
    onPointerMove(event: TargetedPointerEvent<SVGSVGElement>) {
      if (stroke.value && event.isPrimary) stroke.value = extended(stroke.value, placeOf(event));
    },
    // A finger that starts on a centroid drags it; elsewhere, an upward or downward swipe scrolls the page.
    onTouchStart: (event: Event) => centroidOf(event) === undefined || event.preventDefault(),
    onPointerUp: () => commit(stroke.value),
    onPointerCancel: () => commit(null),
  };
  return { stroke: stroke.value?.changed ? stroke.value : null, cursor, handlers };
}
