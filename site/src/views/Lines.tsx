// A small chart for each cluster: its mean across the columns, with a band, on axes that all share.
import { area, format, line, range } from "d3";
import type { Lines as Courses } from "../protocol";
import { clusterSize, clusterTarget, colourOf, describeFigure, selectedCounts } from "./clusters";
import { Frame } from "./frame/Frame";
import type { Picture, Sheet } from "./frame/picture";
import { type Pointer, type Target, Walker } from "./frame/pointing";
import { type Chart, gridOf, HEADING, planLines, stretchesOf } from "./lines/plan";
import { counted, formatValue } from "./numbers";
import { Axis } from "./parts/Axis";
import { ARROWS, at, clamp, contains, middleOf, type Point, through } from "./parts/geometry";
import { MUTED, Text } from "./parts/marks";
import { fitText, textWidth } from "./parts/text";
import { reading } from "./parts/units";
import { clusterName } from "./texts";
import { Labels } from "./track/Labels";
import type { PageSize, ResultProps } from "./view";

type Cursor = [column: number, chart: number];

const KEYS = "Lines. Left and right move along the columns, up and down between clusters. Enter selects one.";

export function Lines(props: ResultProps & { answer: Courses }) {
  const { answer: lines, analysis, selection } = props;
  const { columns, clusters, mean, low, high, overall, axis } = lines;
  const selected = selectedCounts(analysis, selection);
  const bandName = `Middle ${format(".0%")(lines.band_share)} of its rows`;
  const meanName = axis.log_shift === null ? "Mean" : "Geometric mean";

  function moved([column, chart]: Cursor, key: string): Cursor | undefined {
    const step = ARROWS[key];
    return (
      step && [clamp(column + step[0], 0, columns.length - 1), clamp(chart + step[1], 0, clusters.length - 1)]
    );
  }

  function draw({ width, height }: Sheet): Picture {
    const { charts, room, widest } = planLines(lines, width, height);

    function target([column, chart]: Cursor): Target {
      const cell = charts[chart].offset + column;
      const value = (coordinate: number) => formatValue(reading(axis, coordinate));
      const texts = [
        `${columns[column]}: ${value(mean[cell])}`,
        ...(Number.isNaN(mean[cell]) ? [] : [`${bandName}: ${value(low[cell])} to ${value(high[cell])}`]),
        `All rows: ${value(overall[column])}`,
      ];
      // The same column is marked in every chart, to compare them by.
      const highlight = charts.map(({ cluster, offset, box, track, scale }, each) => {
        const level = scale(mean[offset + column]);
        return (
          <g transform={at(track.along(column + 0.5), 0)}>
            <path d={`M0,${box.y}v${box.height}`} stroke="var(--ink)" opacity={each === chart ? 0.5 : 0.2} />
            {level >= 0 && (
              <circle cy={level} r={3.5} fill={colourOf(props, cluster)} stroke="var(--paper)" />
            )}
          </g>
        );
      });
      return { ...clusterTarget(props, clusters[chart], texts), highlight };
    }
    function find({ x, y }: Pointer): Target | null {
      const chart = charts.findIndex(({ box }) => contains(box, x, y) || contains(box, x, y + HEADING));
      return chart < 0 ? null : target([charts[chart].track.slotAt(x), chart]);
    }
    const place = ([column, chart]: Cursor): Point => [
      charts[chart].track.along(column + 0.5),
      middleOf(charts[chart].box)[1],
    ];

    const bottom = Math.max(...charts.map(({ box }) => box.y + box.height));
    const title = fitText(axis.title, bottom, 12);
    const marks = (
      <g class="charts">
        {charts.map((chart) => {
          const { cluster, box, track, scale, labels, isLeftmost } = chart;
          const foot = box.y + box.height;
          return (
            <g>
              <Axis side="left" scale={scale} units={axis} box={box} spacing={38} grid bare={!isLeftmost} />
              <g opacity={selection && cluster >= 0 && !selected[cluster] ? 0.3 : undefined}>
                <path d={through([box.x, foot], [box.x + box.width, foot])} stroke="var(--rule)" />
                <Course lines={lines} chart={chart} colour={colourOf(props, cluster)} />
                <Heading chart={chart} of={props} />
              </g>
              <Labels
                fill={MUTED}
                track={track}
                across={[foot + 2, foot + room]}
                widest={widest}
                labels={labels}
              />
            </g>
          );
        })}
        <Text text={title} x={13} y={(HEADING + bottom) / 2} angle={-90} anchor="middle" size={12} />
      </g>
    );
    const walker = { label: KEYS, box: { x: 0, y: 0, width, height }, moved, target, place };
    return { marks, controls: <Walker<Cursor> key={mean} start={[0, 0]} {...walker} />, find };
  }

  const entries = [
    { label: `${meanName} of a cluster`, shape: "M-7,-1H7V1H-7Z" },
    { label: bandName, colour: "var(--rule)" },
    {
      label: `${meanName} of all rows`,
      colour: "var(--edge)",
      shape: "M-7,0h3m2.5,0h3m2.5,0h3",
      hollow: true,
    },
  ];
  const description = describeFigure(
    props,
    `Line charts, one for each cluster, of the mean ${axis.title} in ${counted(columns.length, "column")},`,
    `from ${columns[0]} to ${columns.at(-1)}.`,
  );
  const paperSize = ({ width = 840 }: PageSize) => ({
    width,
    height: 170 * gridOf(lines, width, 440).down + 110,
  });
  return (
    <Frame
      of={props}
      description={description}
      keys={[{ entries }]}
      draw={draw}
      paperSize={paperSize}
      count={mean.length}
    />
  );
}

function Course({ lines, chart, colour }: { lines: Courses; chart: Chart; colour: string }) {
  const count = lines.columns.length;
  const [mean, low, high] = [lines.mean, lines.low, lines.high].map((all) => all.subarray(chart.offset));
  const x = (column: number) => chart.track.along(column + 0.5);
  const y = (values: Float64Array) => (column: number) => chart.scale(values[column]);
  const known = (values: Float64Array) => (column: number) => !Number.isNaN(values[column]);
  const curve = (values: Float64Array) => line(x, y(values)).defined(known(values)).digits(1);
  const band = area(x, y(low), y(high)).defined(known(mean)).digits(1);
  const path = (shape: (columns: number[]) => string | null) =>
    stretchesOf(lines)
      .map((columns) => shape(columns))
      .join("");
  const step = chart.box.width / count;
  const dotted = step >= 14 ? range(count).filter(known(mean)) : [];
  return (
    <g fill="none" stroke-linejoin="round">
      <path class="band" d={path(band)} fill={colour} fill-opacity={0.24} />
      <path d={path(curve(lines.overall))} stroke="var(--edge)" stroke-dasharray="3 2.5" />
      <path
        class="mean"
        d={path(curve(mean))}
        stroke={colour}
        stroke-width={step >= 3 ? 2 : 1.2}
        stroke-linecap="round"
      />
      {dotted.map((column) => (
        <circle transform={at(x(column), y(mean)(column))} r={2.6} fill={colour} />
      ))}
    </g>
  );
}

function Heading({ chart: { cluster, box }, of }: { chart: Chart; of: ResultProps }) {
  const [size, room] = [clusterSize(of, cluster), box.width - 14];
  const name = fitText(clusterName(of.names, cluster), room, 13);
  return (
    <g transform={at(box.x, box.y - 7)}>
      <rect y={-9} width={10} height={10} fill={colourOf(of, cluster)} />
      <text x={14} font-size={12} font-weight={600}>
        {name}
        <tspan dx={6} font-size={11} font-weight={400} fill={MUTED}>
          {textWidth(name, 13) + 6 + textWidth(size) <= room && size}
        </tspan>
      </text>
    </g>
  );
}
