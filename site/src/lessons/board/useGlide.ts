import { easeCubicInOut, interpolateArray } from "d3";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Place } from "../settings";

const DURATION_MS = 600;

/** `places`, approached smoothly from wherever they were last drawn, unless `jump` is set. */
export function useGlide(places: readonly Place[], jump: boolean): readonly Place[] {
  const [between, setBetween] = useState<readonly Place[] | null>(null);
  const drawn = useRef(places);
  const from = drawn.current;
  const still =
    jump || from.length !== places.length || matchMedia("(prefers-reduced-motion: reduce)").matches;

  useLayoutEffect(() => {
    if (still || String(from) === String(places)) return setBetween(null);
    const at = interpolateArray([...from], [...places]);
    const began = performance.now();
    let request = 0;
    function move() {
      const fraction = (performance.now() - began) / DURATION_MS;
      setBetween(fraction < 1 ? structuredClone(at(easeCubicInOut(fraction))) : null);
      if (fraction < 1) request = requestAnimationFrame(move);
    }
    move();
    return () => cancelAnimationFrame(request);
  }, [String(places)]);

  drawn.current = (!still && between) || places;
  return drawn.current;
}
