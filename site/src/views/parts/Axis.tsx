import { format } from "d3";
import type { Axis as Units } from "../../protocol";
import { at, type Box, middleOf } from "./geometry";
import { Text } from "./marks";
import { fitText, widestOf } from "./text";
import { logTicks, reading, type Scale } from "./units";

export interface AxisOptions {
  title?: string;
  /** How the scale's coordinates read in the table's units. */
  units?: Units;
  /** Where to put ticks, if the usual round numbers will not do. */
  ticks?: number[];
  /** Leaves out the ticks between whole numbers. */
  whole?: boolean;
  /** About how many pixels apart ticks are. */
  spacing?: number;
}

interface AxisProps extends AxisOptions {
  side: "left" | "bottom";
  scale: Scale;
  box: Box;
  /** Faint lines across the box. */
  grid?: boolean;
  /** Only the grid. */
  bare?: boolean;
}

/** The room that an axis with a title needs below its box. A left axis needs `leftAxisWidth`. */
export const BOTTOM_AXIS_HEIGHT = 40;
const TITLE_SIZE = 12;

function ticksOf(given: Scale, { units, ticks, whole, spacing = 55 }: AxisOptions) {
  if (ticks) return ticks.map((value) => ({ pixel: given(value), text: String(value) }));
  if (units && units.log_shift !== null) return logTicks(given, units, units.log_shift);
  const scale = units ? given.copy().domain(given.domain().map((end) => reading(units, end))) : given;
  const [from, to] = scale.range();
  const count = Math.max(2, Math.abs(to - from) / spacing);
  const largest = Math.max(...scale.domain().map(Math.abs));
  const write = whole || largest >= 1e12 || largest < 1e-4 ? format(".6~g") : scale.tickFormat(count);
  const values = scale.ticks(count).filter((value) => !whole || Number.isInteger(value));
  return values.map((value) => ({ pixel: scale(value), text: write(value) }));
}

const widestTick = (scale: Scale, options: AxisOptions) =>
  widestOf(ticksOf(scale, options).map(({ text }) => text));

export function leftAxisWidth(scale: Scale, options: AxisOptions = {}): number {
  return Math.max(20, widestTick(scale, options)) + (options.title ? 32 : 12);
}

/** Along one side of `box`. */
export function Axis({ side, scale, box, grid, bare, ...options }: AxisProps) {
  const isLeft = side === "left";
  const spacing = isLeft ? 55 : Math.max(70, 1.6 * widestTick(scale, options) + 20);
  const [[x, y], bottom] = [middleOf(box), box.y + box.height];
  const title = fitText(options.title ?? "", isLeft ? box.height : box.width, TITLE_SIZE);
  const place = isLeft
    ? { x: box.x + 14 - leftAxisWidth(scale, options), y, angle: -90 }
    : { x, y: bottom + 34 };
  const [mark, line] = isLeft ? ["M0,0H-4", `M0,0H${box.width}`] : ["M0,0V4", `M0,0V${-box.height}`];
  return (
    <g class={`axis-${side}`} text-anchor={isLeft ? "end" : "middle"}>
      {ticksOf(scale, { spacing, ...options }).map(({ pixel, text }) => (
        // Half a pixel keeps a thin line crisp.
        <g class="tick" transform={isLeft ? at(box.x, pixel + 0.5) : at(pixel + 0.5, bottom)}>
          {grid && <path d={line} stroke="var(--ink)" opacity={0.07} />}
          {!bare && <path d={mark} stroke="var(--edge)" />}
          {!bare && <Text text={text} x={isLeft ? -7 : 0} y={isLeft ? 3.5 : 15} muted />}
        </g>
      ))}
      <Text class="title" text={title} {...place} anchor="middle" size={TITLE_SIZE} />
    </g>
  );
}
