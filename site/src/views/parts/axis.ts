import { axisBottom, axisLeft, format, type ScaleContinuousNumeric } from "d3";
import { type Box, fitText, type Group, layer, textWidth } from "./marks";

export interface AxisOptions {
  title?: string;
  /** Faint lines across the box. */
  grid?: boolean;
  /** Where to put ticks, and how to write them, if the usual round numbers will not do. */
  ticks?: number[];
  format?: (value: number) => string;
  /** About how many pixels apart round ticks are. */
  spacing?: number;
}

type Scale = ScaleContinuousNumeric<number, number>;

/** The room that an axis with a title needs below its box. A left axis needs `leftAxisWidth`. */
export const BOTTOM_AXIS_HEIGHT = 40;
const TITLE_SIZE = 12;

function ticksOf(scale: Scale, spacing: number, options: AxisOptions) {
  const [from, to] = scale.range();
  const count = Math.max(2, Math.abs(to - from) / (options.spacing ?? spacing));
  const values = options.ticks ?? scale.ticks(count);
  const largest = Math.max(...scale.domain().map(Math.abs));
  const extreme = largest >= 1e12 || largest < 1e-4;
  return { values, write: options.format ?? (extreme ? format(".6~g") : scale.tickFormat(count)) };
}

function widestTick(scale: Scale, options: AxisOptions): number {
  const { values, write } = ticksOf(scale, 55, options);
  return Math.max(0, ...values.map((value) => textWidth(write(value))));
}

export function leftAxisWidth(scale: Scale, options: AxisOptions = {}): number {
  return Math.ceil(Math.max(20, widestTick(scale, options))) + (options.title ? 32 : 12);
}

/** Draws or updates the axis along one side of `box`. `scale` gives pixels in the parent's coordinates. */
export function drawAxis(
  parent: Group,
  side: "left" | "bottom",
  scale: Scale,
  box: Box,
  options: AxisOptions = {},
) {
  const left = side === "left";
  const widest = widestTick(scale, options);
  const { values, write } = ticksOf(scale, left ? 55 : Math.max(70, 1.6 * widest + 20), options);
  const axis = (left ? axisLeft(scale) : axisBottom(scale))
    .tickValues(values)
    .tickFormat((value) => write(Number(value)))
    .tickSize(4);
  const group = layer(parent, `axis-${side}`)
    .attr("transform", left ? `translate(${box.left},0)` : `translate(0,${box.top + box.height})`)
    .call(axis)
    .attr("font-family", null)
    .attr("font-size", null);
  group.select(".domain").remove();
  const ticks = group.selectAll(".tick");
  ticks.select("line").attr("stroke", "var(--edge)");
  ticks.select("text").attr("fill", "var(--muted)");
  ticks
    .selectAll(".grid")
    .data(options.grid ? [0] : [])
    .join("line")
    .attr("class", "grid")
    .attr("stroke", "var(--ink)")
    .attr("stroke-opacity", 0.07)
    .attr(left ? "x2" : "y2", left ? box.width : -box.height);
  layer(group, "title", "text")
    .attr(
      "transform",
      left
        ? `translate(${14 - leftAxisWidth(scale, options)},${box.top + box.height / 2}) rotate(-90)`
        : `translate(${box.left + box.width / 2},34)`,
    )
    .attr("text-anchor", "middle")
    .attr("font-size", TITLE_SIZE)
    .attr("fill", "var(--ink)")
    .text(fitText(options.title ?? "", left ? box.height : box.width, TITLE_SIZE));
}
