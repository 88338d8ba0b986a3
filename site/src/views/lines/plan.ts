// The lines' sheet: a grid of charts, with the value axis on its left and the columns' names below.
import { extent, range, scaleLinear } from "d3";
import type { Lines } from "../../protocol";
import { leftAxisWidth } from "../parts/Axis";
import { clamp } from "../parts/geometry";
import { widestOf } from "../parts/text";
import { withoutSharedEnds } from "../texts";
import { labelRoom } from "../track/Labels";
import { trackOf } from "../track/track";

export const HEADING = 24;
const GAP = 20;
const AXIS_TITLE = 20;
/** A taller chart only makes slopes steeper. */
const MOST_TALL = 1.1;
/** Names no wider than this are taken for steps on a scale, such as years, of which a few will do. */
const SHORT_NAME = 40;
const LEAST_NAME_STEP = 10;

/** The grid that gives the largest charts, of a shape that is somewhat wide. */
export function gridOf({ clusters }: Lines, width: number, height: number) {
  const grids = range(1, clusters.length + 1).map((across) => {
    const down = Math.ceil(clusters.length / across);
    const size = Math.min(width / across / 1.25, height / down - HEADING);
    return { across, down, score: size * (clusters.length / (across * down)) ** 0.5 };
  });
  return grids.reduce((best, grid) => (grid.score > best.score ? grid : best));
}

export function planLines(lines: Lines, width: number, height: number) {
  const { columns, clusters, axis } = lines;
  const [low = 0, high = 0] = extent(
    [lines.low, lines.high, lines.mean].flatMap((values) => extent(values) as number[]),
  );
  const margin = 0.04 * (high - low) || 1;
  const values = scaleLinear([low - margin, high + margin], [200, 0]);
  const left = AXIS_TITLE + leftAxisWidth(values, { units: axis });
  const { across, down } = gridOf(lines, width - left, height - 50);
  const wide = Math.max(1, (width - left - 6 - GAP * (across - 1)) / across);

  const items = Int32Array.from(columns.keys());
  const { labels, stride } = lines.breaks.length ? variableLabels(lines) : columnLabels(lines, wide);
  const widest = widestOf(labels.map(({ text }) => text));
  // Its step is that of the labels, since only one column in `stride` has one.
  const trackFrom = (x: number) => ({
    ...trackOf("x", items, [0, 1], [x, x + wide]),
    step: (stride * wide) / items.length,
  });
  const room = labelRoom(trackFrom(0), widest, 0.3 * height) + 4;
  const tall = clamp((height - room + GAP / 2) / down - HEADING - GAP / 2, 1, MOST_TALL * wide);

  const charts = Array.from(clusters, (cluster, index) => {
    const x = left + (index % across) * (wide + GAP);
    const y = Math.floor(index / across) * (tall + HEADING + GAP / 2) + HEADING;
    return {
      cluster,
      /** Where its values start, in the arrays of all the charts. */
      offset: index * columns.length,
      box: { x, y, width: wide, height: tall },
      track: trackFrom(x),
      scale: values.copy().range([y + tall, y]),
      isLeftmost: index % across === 0,
      // Above an empty place in the last row, a chart has the room for names too.
      labels: index + across >= clusters.length ? labels : [],
    };
  });
  return { charts, room, widest };
}

export type Chart = ReturnType<typeof planLines>["charts"][number];

function columnLabels({ columns, ordered }: Lines, width: number) {
  const names = withoutSharedEnds(columns);
  const [step, widest] = [width / names.length, widestOf(names)];
  const isScale = ordered && widest <= SHORT_NAME;
  const stride = isScale ? roundUp((widest + 14) / step) : Math.ceil(LEAST_NAME_STEP / step);
  // Where the names are numbers, those that are written are round ones.
  const round = names.slice(0, stride).findIndex((name) => Number(name) % stride === 0);
  const named = range(round < 0 ? stride >> 1 : round, names.length, stride);
  return { stride, labels: named.map((column) => ({ position: column + 0.5, text: names[column] })) };
}

/** "pop 1952–2007", under the middle of each variable's series. */
function variableLabels(lines: Lines) {
  const labels = stretchesOf(lines).map((stretch) => {
    const [first, last] = [stretch[0], stretch[stretch.length - 1]].map((column) => lines.columns[column]);
    const words = first.split(" ");
    const time = last.split(" ").filter((word, index) => word !== words[index]);
    return {
      position: stretch[0] + stretch.length / 2,
      text: [first, time.join(" ")].filter(Boolean).join("–"),
    };
  });
  return { stride: lines.columns.length / labels.length, labels };
}

/** The columns of each variable. */
export const stretchesOf = ({ columns, breaks }: Lines) =>
  [0, ...breaks].map((start, index) => range(start, breaks[index] ?? columns.length));

/** The next of 1, 2, 5, 10, 20 and so on. */
function roundUp(least: number): number {
  const power = 10 ** Math.max(0, Math.floor(Math.log10(least)));
  return power * ([1, 2, 5].find((multiple) => multiple * power >= least) ?? 10);
}
