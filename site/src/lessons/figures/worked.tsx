// The worked examples: each has two variants, a few small tables and a sentence.
import { scaleLinear } from "d3";
import type { RenderableProps } from "preact";
import type { WorkedTable } from "../../protocol";
import { clusterColour } from "../../views/palette";
import { Chart, Drawing, type Scales, Series } from "../../views/parts/Chart";
import { at } from "../../views/parts/geometry";
import { Text } from "../../views/parts/marks";
import { NAME } from "../board/Board";
import { GrowingTree } from "../board/charts";
import { Choice, type ChoiceProps, Sentence } from "../controls";
import type { FigureProps, Setting } from "../settings";

const SCALES = { none: "As measured", z: "As z-scores" };
const METRICS = { euclidean: "Euclidean", pearson: "Pearson" };
export const WORKED_LINKAGES = {
  single: "Single",
  complete: "Complete",
  average: "Average",
  weighted: "WPGMA",
};

function Table({ title, columns, rows, marked, note }: WorkedTable) {
  return (
    <div class="worked-table">
      <table>
        <caption>{title}</caption>
        <thead>
          <tr>
            <td />
            {columns.map((name) => (
              <th scope="col">{name}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map(([name, ...cells], row) => (
            <tr>
              <th scope="row">{name}</th>
              {cells.map((cell, index) => (
                <td>{marked?.[0] === row && marked[1] === index + 1 ? <mark>{cell}</mark> : cell}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      {note && <p class="help">{note}</p>}
    </div>
  );
}

const tables = (grids: WorkedTable[]) => grids.map((grid) => <Table {...grid} />);

type ExampleProps<Name extends Setting> = ChoiceProps<Name> & { answer: { sentence: string } };

function Example<Name extends Setting>({ children, ...choice }: RenderableProps<ExampleProps<Name>>) {
  return (
    <>
      <div class="row actions">
        <Choice<Name> {...choice} />
      </div>
      <div class="row worked">{children}</div>
      <Sentence>{choice.answer.sentence}</Sentence>
    </>
  );
}

export function Scaling(figure: FigureProps<"scaling">) {
  return (
    <Example label="Scaling" setting="scale" options={SCALES} {...figure}>
      {tables(figure.answer.grids)}
    </Example>
  );
}

export function Profiles(figure: FigureProps<"profiles">) {
  const { names, values, metric, grid } = figure.answer;
  const times = values.length / names.length;
  const rows = names.map((_, row) => [...values.subarray(row * times, (row + 1) * times)]);
  const title = metric === "pearson" ? "Activity, z-scored by gene" : "Activity";
  const spelled = rows.map(
    (row, gene) => `${names[gene]}: ${row.map((value) => Number(value.toFixed(2))).join(", ")}`,
  );
  const draw = ({ x, y }: Scales) =>
    rows.map((row, gene) => [
      <Series dots={row.map((value, day) => [x(day + 1), y(value)])} colour={clusterColour(gene)} />,
      <Text text={names[gene]} x={x(times) + 8} y={y(row[times - 1]) + 4} {...NAME} />,
    ]);
  return (
    <Example label="Distance" setting="metric" options={METRICS} {...figure}>
      <Chart
        view="profiles"
        label={`${title}, day by day. ${spelled.join("; ")}`}
        x={{ title: "Day", domain: [1, times], whole: true }}
        y={{ title, domain: [Math.min(0, ...values), Math.max(...values)] }}
        draw={draw}
      />
      <Table {...grid} />
    </Example>
  );
}

export function Linkages(figure: FigureProps<"linkages">) {
  const { names, grids, tree } = figure.answer;
  const positions = [...figure.answer.positions];
  const spelled = positions.map((position, index) => `${names[index]} at ${position}`);
  function drawLine(width: number) {
    const x = scaleLinear([0, Math.max(...positions)], [10, width - 10]);
    const ticks = x.ticks(12).map((tick) => `M${x(tick)},24v8`);
    const points = positions.map((position, index) => (
      <g transform={at(x(position), 28)} text-anchor="middle">
        <Text text={names[index]} y={-11} {...NAME} />
        <circle r={4.5} />
        <text y={20}>{position}</text>
      </g>
    ));
    return [<path d={`M0,28H${width}${ticks.join("")}`} stroke="var(--edge)" />, points];
  }
  return (
    <Example label="Linkage" setting="linkage" options={WORKED_LINKAGES} {...figure}>
      <Drawing view="line" label={`Points on a line: ${spelled.join(", ")}`} height={54} draw={drawLine} />
      {tables(grids)}
      <GrowingTree linkage={tree} names={names} />
    </Example>
  );
}
