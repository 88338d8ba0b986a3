import { useLayoutEffect, useRef, useState } from "preact/hooks";

/** Browsers cut an element's height off at 17 million pixels or so. */
const TALLEST = 8_000_000;

/**
 * Which of `count` equally tall rows are in sight in a scrolling element, and the space to leave above and
 * below them. Give the element `ref`, and `overflow-anchor: none`.
 */
export function useVirtualRows(count: number, rowHeight: number) {
  const ref = useRef<HTMLDivElement>(null);
  const [{ top, height }, setWindow] = useState({ top: 0, height: 0 });

  useLayoutEffect(() => {
    const element = ref.current as HTMLElement;
    const measure = () => setWindow({ top: element.scrollTop, height: element.clientHeight });
    const observer = new ResizeObserver(measure);
    observer.observe(element);
    element.addEventListener("scroll", measure, { passive: true });
    return () => observer.disconnect();
  }, []);

  const total = Math.min(count * rowHeight, TALLEST);
  // Past the cap, one pixel of scrolling passes several pixels of rows.
  const speed = total < TALLEST ? 1 : (count * rowHeight - height) / (total - height);
  const scrolled = Math.max(0, Math.min(top, total - height));
  const start = Math.max(0, Math.floor((scrolled * speed) / rowHeight) - 2);
  const stop = Math.min(count, start + Math.ceil(height / rowHeight) + 5);
  const above = Math.max(0, scrolled - (scrolled * speed - start * rowHeight));
  const below = Math.max(0, total - above - (stop - start) * rowHeight);
  const scrollTo = (row: number) => ref.current?.scrollTo({ top: (row * rowHeight) / speed });
  return { ref, start, stop, above, below, scrollTo };
}
