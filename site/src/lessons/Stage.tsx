import type { ComponentChildren, SVGAttributes } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";

interface StageProps extends Omit<SVGAttributes<SVGSVGElement>, "children" | "class"> {
  /** The figure's `data-view`. */
  view: string;
  label: string;
  children(width: number, height: number): ComponentChildren;
}

/** An SVG that CSS sizes, drawn in real pixels so that its text stays legible at any size. */
export function Stage({ view, label, children, ...attributes }: StageProps) {
  const box = useRef<HTMLDivElement>(null);
  const [[width, height], setSize] = useState([0, 0]);
  useLayoutEffect(() => {
    const element = box.current as HTMLElement;
    const observer = new ResizeObserver(() => setSize([element.clientWidth, element.clientHeight]));
    observer.observe(element);
    return () => observer.disconnect();
  }, []);
  return (
    <div ref={box} class="stage" data-view={view}>
      <svg role="img" aria-label={label} {...attributes}>
        {width > 0 && children(width, height)}
      </svg>
    </div>
  );
}
