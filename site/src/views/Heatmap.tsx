// The table as colours, between the trees of its rows and its columns.
import { useMemo } from "preact/hooks";
import type { Heatmap as Values } from "../protocol";
import { clusterKey, describeFigure, doubtfulEntries, pick } from "./clusters";
import { colourStrips } from "./colouring";
import { Frame } from "./frame/Frame";
import type { Picture, Sheet } from "./frame/picture";
import { type Pointer, Region, type Target } from "./frame/pointing";
import { drawCells, valueKeys } from "./heatmap/cells";
import { useColumns } from "./heatmap/columns";
import { rampOf } from "./heatmap/palettes";
import { mostZoom, paperSize, planHeatmap } from "./heatmap/plan";
import { counted, formatValue } from "./numbers";
import { boxPath, contains, type Span, through } from "./parts/geometry";
import { OUTLINE } from "./parts/marks";
import { findInMargin, type Margin, MarginControls, MarginMarks } from "./track/margin";
import { useRows } from "./track/side";
import { boxOf, flaggedSlots, runsOf, turned } from "./track/track";
import { flagLeaves, layoutOf, toggled } from "./tree/layout";
import type { ResultProps } from "./view";

const treeKeys = (side: string) => `Tree of the ${side}. Arrow keys move between branches, Enter flips one.`;

export function Heatmap(props: ResultProps & { answer: Values }) {
  const { analysis, display, onDisplay, answer: heatmap } = props;
  const { values, categorical, levels, unit, strips: shadings, column_cut: cut } = heatmap;
  const ramp = useMemo(() => rampOf(heatmap, display), [heatmap, display.palette, display.limits]);
  const scaleKeys = useMemo(() => valueKeys(heatmap, ramp), [ramp]);
  const strips = useMemo(
    () => colourStrips([...shadings.rows, ...shadings.columns], levels.length),
    [heatmap],
  );

  const layout = analysis.tree && layoutOf(analysis.tree, display.flipped);
  const rows = useRows(props, layout, strips.slice(0, shadings.rows.length), (node) => ({
    lines: ["Click to flip, Shift-click to select"],
    pick: (add) =>
      add && layout
        ? pick(props, flagLeaves(layout, node), false)
        : onDisplay({ flipped: toggled(node, display.flipped) }),
  }));
  const columns = useColumns(props, heatmap, strips.slice(shadings.rows.length));
  const sidesFor = (onPaper: boolean) => ({
    rows,
    columns: onPaper ? columns.onPaper() : columns.onScreen,
    rowOrder: (layout?.order ?? heatmap.row_order) as Int32Array,
    columnOrder: columns.order,
    hasNames: !!analysis.names,
  });

  function cellTarget(point: number, column: number): Target {
    const [row, { title, lines }] = [rows.itemTarget(point), columns.onScreen.itemTarget(column)];
    const value = values[point * columns.order.length + column];
    const text = (categorical[column] ? levels[value] : null) ?? formatValue(value);
    return { ...row, lines: [...row.lines, `${title}: ${text}`, ...lines] };
  }

  function draw(sheet: Sheet): Picture {
    const [left, top] = planHeatmap(sidesFor(sheet.onPaper), sheet);
    const [down, along] = [left.track, top.track];
    const box = boxOf(down, [along.from, along.to]);

    function find(pointer: Pointer): Target | null {
      if (!contains(box, pointer.x, pointer.y))
        return findInMargin(left, pointer) ?? findInMargin(top, pointer);
      const [row, column] = [down.slotAt(pointer.y), along.slotAt(pointer.x)];
      const cell = boxOf(down, [along.along(column), along.along(column + 1)], [row, row + 1]);
      return {
        ...cellTarget(down.items[row], along.items[column]),
        highlight: <rect {...cell} {...OUTLINE} />,
      };
    }

    const cells = drawCells({ heatmap, ramp, rows: down, columns: along }, sheet.onPaper);
    const marks = (
      <>
        {cells.marks}
        <MarginMarks margin={left} onPaper={sheet.onPaper} />
        <MarginMarks margin={top} onPaper={sheet.onPaper} />
        <path d={gapsPath(left, 12)} stroke="var(--paper)" stroke-width={1.5} />
        <path d={gapsPath(top, 6)} stroke="var(--paper)" stroke-width={3} />
        {rows.selected && <path d={veilPath(left)} fill="var(--paper)" fill-opacity={0.72} />}
      </>
    );
    const controls = (
      <>
        <Region label="Heatmap. Plus and minus zoom, arrow keys pan." box={box} />
        <MarginControls margin={left} label={treeKeys("rows")} />
        <MarginControls margin={top} label={treeKeys("columns")} />
      </>
    );
    return { ...cells, marks, controls, limits: { box, x: mostZoom(along), y: mostZoom(down) }, find };
  }

  const stripKeys = strips.map(({ key }) => key);
  const shows = [categorical.includes(0) && unit, categorical.includes(1) && "level of the category"];
  const trees = [layout && "rows", columns.onScreen.layout && "columns"].filter(Boolean).join(" and the ");
  const description = describeFigure(
    props,
    `Heatmap of ${counted(analysis.labels.length, "row")} by ${counted(columns.order.length, "column")},`,
    `coloured by ${shows.filter(Boolean).join(" and ")}${trees && `, with the ${trees} ordered by their trees`}.`,
    cut && `The columns are cut into ${counted(cut.names.length, "cluster")}.`,
    strips.length > 0 && `Strips show ${stripKeys.map(({ title }) => title).join(", ")}.`,
  );
  return (
    <Frame
      of={props}
      description={description}
      keys={[clusterKey(props), { entries: doubtfulEntries(props) }, ...scaleKeys, ...stripKeys]}
      draw={draw}
      paperSize={(page, spans) => paperSize(sidesFor(true), page, spans)}
      count={values.length}
      subject={`${analysis.tree?.key} ${values.length}`}
    />
  );
}

/** Lines through the band and the cells between clusters, unless those average under `least` pixels. */
function gapsPath({ side, track, band, names }: Margin, least: number): string {
  const runs = side.clusters ? runsOf(track, side.clusters.of) : [];
  if (runs.length * least > track.to - track.from) return "";
  const starts = runs.slice(1).map(({ slots }) => track.along(slots[0]));
  return starts.map((start) => through(turned(track, start, band), turned(track, start, names[0]))).join("");
}

/** Covers the rows that are not selected. A selected row keeps at least a pixel and a half. */
function veilPath({ side, track, band, names }: Margin): string {
  const across: Span = [band, names[0]];
  let [path, from] = ["", track.first];
  for (const slot of [...flaggedSlots(track, side.selected, 0.5), track.last]) {
    if (slot > from) path += boxPath(boxOf(track, across, [from, slot]));
    from = slot + Math.max(1, 1.5 / track.step);
  }
  return path;
}
