// The picture of the lines: a grid of charts, with the value axis on its left and the columns' names below.
import { area, extent, line, range, type ScaleLinear, scaleLinear, select } from "d3";
import type { Lines } from "../../protocol";
import { colourOf, selectedCounts } from "../clusters";
import { counted } from "../numbers";
import { drawAxis, leftAxisWidth } from "../parts/axis";
import type { Sheet } from "../parts/frame";
import { drawLabels, type Label, labelRoom, widestName } from "../parts/labels";
import { type Box, fitText, type Group, layer, rounded, textWidth } from "../parts/marks";
import { type Track, trackOf } from "../parts/track";
import { ticksIn } from "../parts/units";
import { clusterName, withoutSharedEnds } from "../texts";
import type { ResultProps } from "../view";

export interface Chart {
  /** Where the lines are, and the same with the heading. */
  box: Box;
  cell: Box;
  track: Track;
  /** From a column's index, and from a value, to pixels. */
  x(column: number): number;
  y: ScaleLinear<number, number>;
}

export interface Plan {
  charts: Chart[];
  across: number;
  /** What is written in the `room` below a chart, `stride` columns apart. */
  labels: Label[];
  stride: number;
  room: number;
  widest: number;
}

const HEADING = 24;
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

export function planLines(lines: Lines, width: number, height: number): Plan {
  const { columns, clusters, axis } = lines;
  const ends = [lines.low, lines.high, lines.mean].flatMap((values) => extent(values) as number[]);
  const [low = 0, high = 0] = extent(ends);
  const margin = 0.04 * (high - low) || 1;
  const values = scaleLinear([low - margin, high + margin], [200, 0]);
  const ticks = ticksIn(values, axis);
  const left = AXIS_TITLE + leftAxisWidth(ticks.scale, ticks);
  const { across, down } = gridOf(lines, width - left, height - 50);
  const wide = Math.max(1, (width - left - 6 - GAP * (across - 1)) / across);

  const items = Int32Array.from(columns.keys());
  const { labels, stride } = lines.breaks.length ? variableLabels(lines) : columnLabels(lines, wide);
  const widest = widestName(labels.length, (index) => labels[index].text);
  const room = labelRoom(spaced(trackOf("x", items, [0, 1], [0, wide]), stride), widest, 0.3 * height) + 4;
  const tall = Math.max(1, Math.min((height - room + GAP / 2) / down - HEADING - GAP / 2, MOST_TALL * wide));

  const charts = Array.from(clusters, (_, index): Chart => {
    const box = {
      left: left + (index % across) * (wide + GAP),
      top: Math.floor(index / across) * (tall + HEADING + GAP / 2) + HEADING,
      width: wide,
      height: tall,
    };
    const track = trackOf("x", items, [0, 1], [box.left, box.left + wide]);
    return {
      box,
      cell: { ...box, top: box.top - HEADING, height: tall + HEADING },
      track,
      x: (column) => track.along(column + 0.5),
      y: values.copy().range([box.top + tall, box.top]),
    };
  });
  return { charts, across, labels, stride, room, widest };
}

function columnLabels({ columns, ordered }: Lines, width: number) {
  const names = withoutSharedEnds(columns);
  const [step, widest] = [width / names.length, widestName(names.length, (column) => names[column])];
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
const stretchesOf = ({ columns, breaks }: Lines) =>
  [0, ...breaks].map((start, index) => range(start, breaks[index] ?? columns.length));

/** The next of 1, 2, 5, 10, 20 and so on. */
function roundUp(least: number): number {
  const power = 10 ** Math.max(0, Math.floor(Math.log10(least)));
  return power * ([1, 2, 5].find((multiple) => multiple * power >= least) ?? 10);
}

/** As labels see it, when only one slot in `stride` has one. */
const spaced = (track: Track, stride: number): Track => ({ ...track, step: track.step * stride });

export const slotAt = ({ track }: Chart, pixel: number) => track.slotAt(pixel);

export function drawLines({ svg }: Sheet, props: ResultProps & { lines: Lines }, plan: Plan): void {
  const { lines, analysis, selection } = props;
  const { charts, across, labels, stride, room, widest } = plan;
  const selected = selectedCounts(analysis, selection);
  layer(svg, "charts")
    .selectChildren("g")
    .data(charts)
    .join("g")
    .each((chart, index, nodes) => {
      const [group, cluster, { box }] = [select(nodes[index]), lines.clusters[index], chart];
      const { scale, ...ticks } = ticksIn(chart.y, lines.axis);
      drawAxis(group, "left", scale, box, { ...ticks, grid: true, spacing: 38 });
      group
        .selectAll(".tick > text, .tick > line:not(.grid)")
        .attr("display", index % across ? "none" : null);
      const faded = selection && cluster >= 0 && !selected[cluster];
      const marks = layer(group, "marks").attr("opacity", faded ? 0.3 : null);
      drawChart(marks, lines, index, chart, colourOf(props, cluster));
      drawHeading(layer(marks, "heading"), props, cluster, box);
      // Above an empty place in the last row, a chart has the room for names too.
      const [foot, isLowest] = [box.top + box.height, index + across >= charts.length];
      const names = layer(group, "names").attr("fill", "var(--muted)");
      drawLabels(names, spaced(chart.track, stride), [foot + 2, foot + room], widest, isLowest ? labels : []);
    });
  const [top, bottom] = [charts[0].box.top, Math.max(...charts.map(({ box }) => box.top + box.height))];
  layer(svg, "title", "text")
    .attr("transform", `translate(13,${rounded((top + bottom) / 2)}) rotate(-90)`)
    .attr("text-anchor", "middle")
    .attr("font-size", 12)
    .text(fitText(lines.axis.title, bottom, 12));
}

function drawChart(parent: Group, lines: Lines, index: number, { box, x, y }: Chart, colour: string): void {
  const count = lines.columns.length;
  const own = (values: Float64Array) => values.subarray(index * count, (index + 1) * count);
  const [mean, low, high] = [lines.mean, lines.low, lines.high].map(own);
  const stretches = stretchesOf(lines);
  const known = (values: Float64Array) => (column: number) => !Number.isNaN(values[column]);
  const through = (values: Float64Array) =>
    line<number>(x, (column) => y(values[column]))
      .defined(known(values))
      .digits(1);
  const band = area<number>(
    x,
    (column) => y(low[column]),
    (column) => y(high[column]),
  )
    .defined(known(mean))
    .digits(1);
  const path = (name: string, shape: (columns: number[]) => string | null) =>
    layer(parent, name, "path").attr("d", stretches.map((columns) => shape(columns)).join(""));

  layer(parent, "base", "path")
    .attr("d", `M${rounded(box.left)},${rounded(box.top + box.height)}h${rounded(box.width)}`)
    .attr("stroke", "var(--rule)");
  path("band", band).attr("fill", colour).attr("fill-opacity", 0.24);
  path("overall", through(lines.overall))
    .attr("fill", "none")
    .attr("stroke", "var(--edge)")
    .attr("stroke-dasharray", "3 2.5");
  const step = box.width / count;
  path("mean", through(mean))
    .attr("fill", "none")
    .attr("stroke", colour)
    .attr("stroke-width", step >= 3 ? 2 : 1.2)
    .attr("stroke-linejoin", "round")
    .attr("stroke-linecap", "round");
  layer(parent, "dots")
    .attr("fill", colour)
    .selectAll("circle")
    .data(step >= 14 ? range(count).filter(known(mean)) : [])
    .join("circle")
    .attr("cx", (column) => rounded(x(column)))
    .attr("cy", (column) => rounded(y(mean[column])))
    .attr("r", 2.6);
}

function drawHeading(parent: Group, props: ResultProps, cluster: number, box: Box): void {
  const { clusters } = props.analysis;
  const size = counted(cluster < 0 ? clusters.noise : clusters.sizes[cluster], "row");
  const room = box.width - 14;
  const name = fitText(clusterName(props.names, cluster), room, 13);
  parent.attr("transform", `translate(${rounded(box.left)},${rounded(box.top - 7)})`);
  layer(parent, "swatch", "path").attr("d", "M0,-9h10v10h-10Z").attr("fill", colourOf(props, cluster));
  const text = layer(parent, "text", "text").attr("x", 14);
  layer(text, "name", "tspan").attr("font-size", 12).attr("font-weight", 600).text(name);
  layer(text, "size", "tspan")
    .attr("dx", 6)
    .attr("fill", "var(--muted)")
    .text(textWidth(name, 13) + 6 + textWidth(size) <= room ? size : "");
}
