// The worked examples: each has two variants, a few small tables and a sentence.
import { scaleLinear } from "d3";
import type { ComponentChildren } from "preact";
import type { WorkedTable } from "../../protocol";
import { Chart, Series } from "../board/Chart";
import { GrowingTree } from "../board/GrowingTree";
import { Choice, Sentence } from "../controls";
import { Stage } from "../Stage";
import type { FigureProps } from "../settings";

const SCALES = { none: "As measured", z: "As z-scores" };
const METRICS = { euclidean: "Euclidean", pearson: "Pearson" };
const LINKAGES = { single: "Single", complete: "Complete", average: "Average", weighted: "WPGMA" };

function Table({ title, columns, rows, marked, note }: WorkedTable) {
  return (
    <div class="grid">
      <table>
        <caption>{title}</caption>
        <thead>
          <tr>
            <td />
            {columns.map((name) => (
              <th key={name} scope="col">
                {name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map(([name, ...cells], row) => (
            <tr key={name}>
              <th scope="row">{name}</th>
              {cells.map((cell, index) => (
                <td key={columns[index]}>
                  {marked?.[0] === row && marked[1] === index + 1 ? <mark>{cell}</mark> : cell}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      {note && <p class="help">{note}</p>}
    </div>
  );
}

const tables = (grids: WorkedTable[]) => grids.map((grid) => <Table key={grid.title} {...grid} />);

interface ExampleProps {
  choice: ComponentChildren;
  sentence: string;
  children: ComponentChildren;
}

function Example({ choice, sentence, children }: ExampleProps) {
  return (
    <>
      <div class="row actions">{choice}</div>
      <div class="worked">{children}</div>
      <Sentence>{sentence}</Sentence>
    </>
  );
}

export function Scaling(figure: FigureProps<"scaling">) {
  const choice = <Choice label="Scaling" setting="scale" options={SCALES} {...figure} />;
  return (
    <Example choice={choice} sentence={figure.answer.sentence}>
      {tables(figure.answer.grids)}
    </Example>
  );
}

export function Profiles(figure: FigureProps<"profiles">) {
  const { names, values, metric, grid, sentence } = figure.answer;
  const times = values.length / names.length;
  const rows = names.map((_, row) => [...values.subarray(row * times, (row + 1) * times)]);
  const title = metric === "pearson" ? "Activity, z-scored by gene" : "Activity";
  const spelled = rows.map(
    (row, gene) => `${names[gene]}: ${row.map((value) => Number(value.toFixed(2))).join(", ")}`,
  );
  const choice = <Choice label="Distance" setting="metric" options={METRICS} {...figure} />;
  return (
    <Example choice={choice} sentence={sentence}>
      <Chart
        label={`${title}, day by day. ${spelled.join("; ")}`}
        x={{ title: "Day", domain: [1, times] }}
        y={{ title, domain: [Math.min(0, ...values), Math.max(...values)] }}
      >
        {(scales) =>
          rows.map((row, gene) => (
            <Series key={names[gene]} {...scales} values={row} colour={gene} name={names[gene]} />
          ))
        }
      </Chart>
      <Table {...grid} />
    </Example>
  );
}

function Line({ names, positions }: { names: string[]; positions: number[] }) {
  const spelled = positions.map((position, index) => `${names[index]} at ${position}`);
  return (
    <Stage view="line" label={`Points on a line: ${spelled.join(", ")}`}>
      {(width) => {
        const x = scaleLinear([0, Math.max(...positions)], [10, width - 10]);
        return (
          <g transform="translate(0,28)">
            <g class="axes">
              <path
                d={`M0,0H${width}${x
                  .ticks(12)
                  .map((tick) => `M${x(tick)},-4v8`)
                  .join("")}`}
              />
            </g>
            {positions.map((position, index) => (
              <g key={position} class="leaf" transform={`translate(${x(position)})`}>
                <text y={-11} font-weight={600}>
                  {names[index]}
                </text>
                <circle r={4.5} />
                <text y={20}>{position}</text>
              </g>
            ))}
          </g>
        );
      }}
    </Stage>
  );
}

export function Linkages(figure: FigureProps<"linkages">) {
  const { names, positions, grids, tree, sentence } = figure.answer;
  const choice = <Choice label="Linkage" setting="linkage" options={LINKAGES} {...figure} />;
  return (
    <Example choice={choice} sentence={sentence}>
      <Line names={names} positions={[...positions]} />
      {tables(grids)}
      <GrowingTree tree={tree} names={names} />
    </Example>
  );
}
