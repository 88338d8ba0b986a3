// A small chart for each cluster: its mean across the columns, with a band, on axes that all share.
// This file holds its state and input; lines/drawing.ts holds its picture.
import { format } from "d3";
import type { Lines } from "../protocol";
import { clusterTarget, colourOf, describeClusters } from "./clusters";
import { type Chart, drawLines, gridOf, planLines, slotAt } from "./lines/drawing";
import { counted, formatValue } from "./numbers";
import { changed, cover, createFrame } from "./parts/frame";
import { type Key, showLegend } from "./parts/legend";
import { contains } from "./parts/marks";
import { adds, keyboardRegion, type Target, trackPointer } from "./parts/pointing";
import { reading } from "./parts/units";
import { onPaper } from "./save";
import type { ResultProps, SavableView } from "./view";

export interface LinesProps extends ResultProps {
  lines: Lines;
}

const STEPS: Record<string, [charts: number, columns: number]> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
};
const DASHES = "M-7,0h3m2.5,0h3m2.5,0h3";

export function mountLines(root: HTMLElement): SavableView<LinesProps> {
  let props: LinesProps;
  let charts: Chart[] = [];
  const cursor = { chart: 0, column: 0 };

  const frame = createFrame(root, "lines", (sheet) => {
    if (!props) return;
    pointing.show(null);
    const plan = planLines(props.lines, sheet.width, sheet.height);
    drawLines(sheet, props, plan);
    charts = plan.charts;
    cover(region, { left: 0, top: 0, width: sheet.width, height: sheet.height });
  });
  const pointing = trackPointer(frame, find, () => props.onSelect(null));
  const label =
    "Lines. Left and right move along the columns, up and down between clusters. Enter selects one.";
  const region = keyboardRegion(frame, label, onKey)
    .on("focus", showCursor)
    .on("blur", () => pointing.show(null));

  function target(chart: number, column: number): Target {
    const { columns, clusters, mean, low, high, overall, axis } = props.lines;
    const at = chart * columns.length + column;
    const value = (coordinate: number) => formatValue(reading(axis, coordinate));
    const lines = [
      `${columns[column]}: ${value(mean[at])}`,
      ...(Number.isNaN(mean[at]) ? [] : [`${bandName()}: ${value(low[at])} to ${value(high[at])}`]),
      `All rows: ${value(overall[column])}`,
    ];
    return {
      ...clusterTarget(props, clusters[chart], lines),
      highlight(group) {
        // The same column is marked in every chart, to compare them by.
        charts.forEach(({ box, x, y }, each) => {
          const rule = group.append("path").attr("d", `M${x(column)},${box.top}v${box.height}`);
          rule.attr("stroke", "var(--ink)").attr("stroke-opacity", each === chart ? 0.5 : 0.2);
          const level = mean[each * columns.length + column];
          if (Number.isNaN(level)) return;
          const dot = group.append("circle").attr("cx", x(column)).attr("cy", y(level)).attr("r", 3.5);
          dot.attr("fill", colourOf(props, clusters[each])).attr("stroke", "var(--paper)");
        });
      },
    };
  }

  function find(x: number, y: number): Target | null {
    const chart = charts.findIndex(({ cell }) => contains(cell, x, y));
    return chart < 0 ? null : target(chart, slotAt(charts[chart], x));
  }

  function showCursor() {
    if (!charts.length) return;
    cursor.chart = Math.max(0, Math.min(charts.length - 1, cursor.chart));
    cursor.column = Math.max(0, Math.min(props.lines.columns.length - 1, cursor.column));
    const [shown, { box, x }] = [target(cursor.chart, cursor.column), charts[cursor.chart]];
    pointing.show(shown, x(cursor.column), box.top + box.height / 2);
    frame.announce([shown.tip.title, ...(shown.tip.lines ?? [])].join(". "));
  }

  function onKey(event: KeyboardEvent) {
    const step = STEPS[event.key];
    if (step) {
      cursor.chart += step[0];
      cursor.column += step[1];
      showCursor();
    } else if (event.key === "Enter" || event.key === " ")
      target(cursor.chart, cursor.column).pick?.(adds(event));
    else return;
    event.preventDefault();
    event.stopPropagation();
  }

  const bandName = () => `Middle ${format(".0%")(props.lines.band_share)} of its rows`;
  const meanName = () => (props.lines.axis.log_shift === null ? "Mean" : "Geometric mean");
  const keys = (): Key[] => [
    {
      entries: [
        { label: `${meanName()} of a cluster`, colour: "var(--ink)", shape: "M-7,-1H7V1H-7Z" },
        { label: bandName(), colour: "var(--rule)" },
        { label: `${meanName()} of all rows`, colour: "var(--edge)", shape: DASHES, hollow: true },
      ],
    },
  ];

  function description(): string {
    const { columns, axis } = props.lines;
    return [
      `Line charts, one for each cluster, of the mean ${axis.title} in ${counted(columns.length, "column")},`,
      `from ${columns[0]} to ${columns.at(-1)}.`,
      describeClusters(props),
    ].join(" ");
  }

  return {
    update(next) {
      const before = props as LinesProps | undefined;
      props = next;
      if (!changed(before, next, "lines", "analysis", "names", "selection")) return;
      charts = [];
      showLegend(frame.head, keys());
      frame.describe(description());
      frame.drawFor(next.lines.mean.length);
    },
    toSvg(size = {}) {
      const { lines } = props;
      const { width = 840 } = size;
      const { down } = gridOf(lines, width, 440);
      const { height = 170 * down + 110 } = size;
      return onPaper({ width, height, description: description(), keys: keys() }, (sheet) =>
        drawLines(sheet, props, planLines(lines, sheet.width, sheet.height)),
      );
    },
    destroy: frame.destroy,
  };
}
