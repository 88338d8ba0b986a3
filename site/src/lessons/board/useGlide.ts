import { easeCubicInOut, interpolateArray, timer } from "d3";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Point } from "../../views/parts/geometry";

const DURATION_MS = 600;

/** `places`, approached smoothly from wherever they were last drawn, unless `jump` is set. */
export function useGlide(places: Point[], jump: boolean): Point[] {
  const [between, setBetween] = useState<Point[] | null>(null);
  const drawn = useRef(places);
  const from = drawn.current;
  const still =
    jump || from.length !== places.length || matchMedia("(prefers-reduced-motion: reduce)").matches;

  useLayoutEffect(() => {
    if (still || String(from) === String(places)) return setBetween(null);
    setBetween(from);
    const gliding = timer((elapsed) => {
      if (elapsed >= DURATION_MS) gliding.stop();
      setBetween(
        elapsed < DURATION_MS ? interpolateArray(from, places)(easeCubicInOut(elapsed / DURATION_MS)) : null,
      );
    });
    return () => gliding.stop();
  }, [String(places)]);

  drawn.current = (!still && between) || places;
  return drawn.current;
}
