// From coordinates in the clustered space to the table's own units, on a linear axis or a logarithmic one.
import { format, range, type ScaleLinear, ticks } from "d3";
import type { Axis } from "../../protocol";

export type Scale = ScaleLinear<number, number>;

/** Ticks within one power of ten, from the densest choice to the sparsest. */
const MULTIPLES = [[1, 2, 5], [1, 3], [1]];
const LEAST_TICK_GAP = 34;

export function reading({ offset, factor, log_shift }: Axis, coordinate: number): number {
  const value = offset + factor * coordinate;
  if (log_shift === null) return value;
  // A zero that went through a log and back is a rounding error away from zero.
  return Math.abs(2 ** value - log_shift) < 1e-5 * log_shift ? 0 : 2 ** value - log_shift;
}

/** The ticks of a logarithmic axis. `scale` is from coordinates to pixels. */
export function logTicks(scale: Scale, axis: Axis, shift: number) {
  const pixel = (value: number) => scale((Math.log2(value + shift) - axis.offset) / axis.factor);
  const ends = scale.domain().map((coordinate) => reading(axis, coordinate));
  return roundValues(ends, shift, pixel).map((value) => ({ pixel: pixel(value), text: formatTick(value) }));
}

const formatTick = (value: number) => format(value && (value < 1e-4 || value >= 1e7) ? "~e" : ",.6~r")(value);

/** Round values between `ends`, as many as have room. */
function roundValues(ends: number[], shift: number, pixel: (value: number) => number): number[] {
  const [low, high] = [Math.max(0, Math.min(...ends)), Math.max(...ends)];
  if (!(high > low && high < Infinity)) return [];
  const apart = (a: number, b: number) => Math.abs(pixel(a) - pixel(b)) >= LEAST_TICK_GAP;
  // Within a few doublings, the axis is nearly linear.
  if (high + shift < 5 * (low + shift)) return ticks(low, high, Math.abs(pixel(high) - pixel(low)) / 90 + 1);
  const powers = range(Math.floor(Math.log10(low || shift || high / 1e6)), Math.log10(high));
  const decade = Math.abs(pixel(10 * (high + shift)) - pixel(high));
  const multiples = MULTIPLES.find((each) => decade / each.length >= 1.6 * LEAST_TICK_GAP) ?? [1];
  const candidates = powers.flatMap((power) => multiples.map((multiple) => Number(`${multiple}e${power}`)));
  const kept: number[] = [];
  for (const value of [...(shift ? [0] : []), ...candidates]) {
    if (value >= low && value <= high && (!kept.length || apart(value, kept[kept.length - 1])))
      kept.push(value);
  }
  return kept;
}
