// Small drawings, as in the evidence and the lessons, which have no legend or zoom.
import { scaleLinear } from "d3";
import type { ComponentChildren, SVGAttributes } from "preact";
import { Axis, type AxisOptions, BOTTOM_AXIS_HEIGHT, leftAxisWidth } from "./Axis";
import { at, type Box, type Point, type Span, through } from "./geometry";
import { useSize } from "./hooks";
import { Text } from "./marks";
import { TYPE } from "./text";
import type { Scale } from "./units";
import "../views.css";

interface Labelled {
  view: string;
  /** The drawing in words. */
  label: string;
  /** In pixels, unless a style sheet sets it. */
  height?: number;
}

interface DrawingProps extends Labelled, Omit<SVGAttributes<SVGSVGElement>, "height"> {
  draw(width: number, height: number): ComponentChildren;
}

/** An SVG that is drawn in real pixels, so that its text stays legible at any size. */
export function Drawing({ view, label, height, draw, ...attributes }: DrawingProps) {
  const size = useSize();
  return (
    <div ref={size.ref} class="drawing" data-view={view} style={{ height: height && `${height}px` }}>
      <svg role="img" aria-label={label} {...TYPE} {...attributes}>
        {size.width > 0 && draw(size.width, size.height)}
      </svg>
    </div>
  );
}

export interface Scales {
  x: Scale;
  y: Scale;
  box: Box;
}

export interface ChartProps extends Labelled {
  /** With no title it has no ticks either, and leaves the room to the chart's own labels. */
  x: AxisOptions & { domain: Span };
  y: AxisOptions & { domain: Span };
  draw(scales: Scales): ComponentChildren;
}

const TICK_SPACING = 48;

export function Chart({ x: across, y: { title, ...up }, draw, ...labelled }: ChartProps) {
  function withAxes(width: number, height: number) {
    const [top, bottom] = [title ? 28 : 8, height - (across.title ? BOTTOM_AXIS_HEIGHT : 22)];
    const y = scaleLinear(up.domain, [bottom, top]).nice(Math.max(2, (bottom - top) / TICK_SPACING));
    const left = leftAxisWidth(y, up);
    const box = { x: left, y: top, width: width - left, height: bottom - top };
    const x = scaleLinear(across.domain, across.title ? [left + 10, width - 20] : [left, width]);
    return (
      <>
        <Text text={title} y={12} muted />
        <Axis side="left" scale={y} box={box} spacing={TICK_SPACING} grid {...up} />
        {across.title && (
          <Axis side="bottom" scale={x} box={box} spacing={across.whole ? 36 : 80} {...across} />
        )}
        {draw({ x, y, box })}
      </>
    );
  }
  return <Drawing {...labelled} draw={withAxes} />;
}

interface SeriesProps {
  /** In pixels. */
  dots: Point[];
  /** The dot to draw larger. */
  current?: number;
  isHollow?(dot: number): boolean;
  colour?: string;
}

/** Dots, joined by a line. */
export function Series({ dots, current, isHollow, colour = "var(--accent)" }: SeriesProps) {
  const fill = (dot: number) => (isHollow?.(dot) ? "var(--paper)" : colour);
  return (
    <g class="series" stroke={colour} stroke-width={1.75}>
      {dots.length > 1 && <path d={through(...dots)} fill="none" stroke-linejoin="round" />}
      {dots.map((dot, index) => (
        <circle transform={at(...dot)} r={index === current ? 5.5 : 3} fill={fill(index)} />
      ))}
    </g>
  );
}
