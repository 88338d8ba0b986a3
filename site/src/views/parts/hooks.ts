import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";

export const nextTask = () => new Promise((resolve) => setTimeout(resolve));

/** For a listener that outlives the render that made it. */
export function useLatest<Value>(value: Value): { readonly current: Value } {
  const latest = useRef(value);
  latest.current = value;
  return latest;
}

type Listeners = { [Type in keyof WindowEventMap]?: (event: WindowEventMap[Type]) => void };

/** Listens to the window while the component is there and `isOn`. */
export function useWindowEvents(listeners: Listeners, isOn = true): void {
  useLayoutEffect(() => {
    if (!isOn) return;
    const stop = new AbortController();
    for (const [type, each] of Object.entries(listeners)) addEventListener(type, each as EventListener, stop);
    return () => stop.abort();
  }, [isOn]);
}

/** The size of the element that is given `ref`. It is 0 by 0 until that is on the page. */
export function useSize() {
  const ref = useRef<HTMLDivElement>(null);
  const [width, setWidth] = useState(0);
  const [height, setHeight] = useState(0);
  function measure() {
    setWidth(ref.current?.clientWidth ?? 0);
    setHeight(ref.current?.clientHeight ?? 0);
  }
  useLayoutEffect(measure);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(measure);
    observer.observe(ref.current as HTMLElement);
    return () => observer.disconnect();
  }, []);
  return { ref, width, height };
}

/** Like `useMemo`, but if `isSlow` the value is made in a task after the next paint. The last stands till then. */
export function useUnhurried<Value>(
  make: () => Value,
  inputs: unknown[],
  isSlow: boolean,
): Value | undefined {
  const [, refresh] = useState({});
  const made = useRef<Value>(undefined);
  made.current = useMemo(() => (isSlow ? undefined : make()), inputs) ?? made.current;
  useLayoutEffect(() => {
    if (!isSlow) return;
    let timer: number | undefined;
    const frame = requestAnimationFrame(() => {
      timer = setTimeout(() => {
        made.current = make();
        refresh({});
      });
    });
    return () => {
      cancelAnimationFrame(frame);
      clearTimeout(timer);
    };
  }, inputs);
  return made.current;
}
