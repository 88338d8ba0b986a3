import { bisectLeft } from "d3";
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { engine } from "../../../engine/client";
import type { Shown } from "../../../state/answers";
import { assessment } from "../../../state/findings";
import { pointsOf, select, selection } from "../../../state/selection";
import { same } from "../../../state/values";
import { flagsOf } from "../../../views/clusters";
import { ClusterMark } from "../../../views/describe/ClusterMark";
import { counted, formatCount } from "../../../views/numbers";
import { clusterName } from "../../../views/texts";
import type { Selection } from "../../../views/view";
import { Button } from "../../controls";
import { useAsync } from "../../useAnswer";
import { useVirtualRows } from "../../useVirtualRows";
import { AssignRows } from "./AssignRows";

const ROW_HEIGHT = 30;
const MOST_COLUMNS = 30;

interface Sorting {
  /** A column goes by its name, which outlasts its place. */
  by: "row" | "cluster" | "confidence" | { name: string };
  falling: boolean;
}

/** All the rows as the engine sorts them, or null for the file's order. The last stays until the next. */
function useRowOrder({ subject, analysis }: Shown, sorting: Sorting | null): Int32Array | null {
  const wanted = sorting?.by;
  const by =
    typeof wanted === "object" ? analysis.columns.findIndex(({ name }) => name === wanted.name) : wanted;
  // Sorting fails only with the analysis, whose own message is on screen.
  const { answer: order } = useAsync(
    async ({ signal }) => {
      if (!sorting || by === undefined || by === -1) return null;
      const request = { ...subject, by, falling: sorting.falling };
      return engine.call("rows.order", request, { signal, background: by === "confidence" });
    },
    [analysis, sorting],
  );
  return order?.length === analysis.row_count ? order : null;
}

/** The selected rows, or all of them. Only the rows in sight are fetched. */
export function RowsTable({ shown, names }: { shown: Shown; names: readonly string[] }) {
  const { analysis, subject } = shown;
  const flags = selection.value;
  // A row picked here is only highlighted: the list would otherwise shrink to it under the pointer.
  const picked = useRef<Selection>(null);
  const filter = useRef<Selection>(null);
  if (!flags || flags !== picked.current) filter.current = flags;
  const [sorting, sortBy] = useState<Sorting | null>(null);
  const confidence = assessment.value?.confidence;
  const order = useRowOrder(shown, sorting);
  const listed = useMemo(() => {
    const chosen = filter.current && pointsOf(filter.current).map((point) => analysis.rows[point]);
    if (!chosen || !order) return chosen ?? order;
    const isChosen = flagsOf(chosen, order.length);
    return order.filter((row) => isChosen[row]);
  }, [filter.current, analysis, order]);
  const count = listed?.length ?? analysis.row_count;
  const { ref, start, stop, above, below, scrollTo } = useVirtualRows(count, ROW_HEIGHT);
  useEffect(() => scrollTo(0), [filter.current, subject.data.file, sorting]);

  const columns = useMemo(
    () =>
      analysis.columns
        .map((column, index) => ({ ...column, index }))
        .filter(({ role }) => role !== "picture")
        .sort((a, b) => +(b.role === "label") - +(a.role === "label"))
        .slice(0, MOST_COLUMNS),
    [analysis],
  );
  const rows = Int32Array.from(
    { length: Math.max(0, stop - start) },
    (_, at) => listed?.[start + at] ?? start + at,
  );
  const layout = useMemo(() => ({}), [subject.data, columns.map(({ name }) => name).join()]);
  // Rows fail only with the analysis, whose own message is on screen.
  const { answer: fetched } = useAsync(
    async ({ signal }) => {
      const request = { ...subject, rows, columns: columns.map(({ index }) => index) };
      return { layout, rows, window: await engine.call("rows.window", request, { signal }) };
    },
    [analysis, listed, start, stop],
  );

  const pick = (point: number) => {
    picked.current =
      flags === picked.current && flags?.[point] ? filter.current : flagsOf([point], analysis.rows.length);
    select(picked.current);
  };
  /** Each press takes the next of rising, falling and the file's order. */
  function heading(title: string, by: Sorting["by"], numeric: boolean) {
    const own = same(sorting?.by, by) ? sorting : null;
    const direction = own ? (own.falling ? "descending" : "ascending") : undefined;
    const sort = () => sortBy(own?.falling ? null : { by, falling: Boolean(own) });
    return (
      <th key={JSON.stringify(by)} class={numeric ? "number" : undefined} aria-sort={direction}>
        <Button label={title} aria-label={`Sort by ${title}`} title={`Sort by ${title}`} onClick={sort} />
      </th>
    );
  }
  const inAll = filter.current ? formatCount(count) : `all ${formatCount(count)}`;

  return (
    <section class="field rows" aria-labelledby="rows-title">
      <div class="row">
        <h2 id="rows-title" aria-live="polite">
          {!flags
            ? `All ${counted(count, analysis.noun)}`
            : flags === filter.current
              ? `${counted(count, analysis.noun)} selected`
              : `1 ${analysis.noun} selected, of ${inAll} listed`}
        </h2>
        {analysis.columns.length > MOST_COLUMNS + 1 && (
          <span class="help">The first {MOST_COLUMNS} columns. Downloads have them all.</span>
        )}
        {analysis.has_features && <AssignRows />}
      </div>
      <div ref={ref} class="rows-scroller">
        <table aria-labelledby="rows-title" aria-rowcount={count + 1}>
          <thead>
            <tr>
              {heading("Row", "row", true)}
              {heading("Cluster", "cluster", false)}
              {heading("Confidence", "confidence", true)}
              {columns.map(({ name, numeric }) => heading(name, { name }, numeric))}
            </tr>
          </thead>
          <tbody style={{ "--above": `${above}px`, "--below": `${below}px` }}>
            {Array.from(rows, (row, at) => {
              const point = bisectLeft(analysis.rows, row);
              const isPoint = analysis.rows[point] === row;
              const cluster = analysis.labels[point];
              const held = fetched?.layout === layout ? fetched.rows.indexOf(row) : -1;
              const selected = isPoint && flags === picked.current && Boolean(flags?.[point]);
              const sure = (isPoint ? confidence?.[point] : undefined) ?? -1;
              const reason = fetched?.window.reasons[held];
              return (
                <tr
                  key={row}
                  aria-rowindex={start + at + 2}
                  class={selected ? "selected" : undefined}
                  onClick={() => isPoint && pick(point)}
                >
                  <th scope="row" class="number">
                    <Button
                      label={`${row + 1}`}
                      aria-label={`Row ${row + 1}`}
                      aria-pressed={selected}
                      aria-disabled={!isPoint}
                    />
                  </th>
                  {isPoint ? (
                    <td>
                      <ClusterMark analysis={analysis} cluster={cluster} /> {clusterName(names, cluster)}
                    </td>
                  ) : (
                    <td class="help" title={reason ?? undefined}>
                      Left out{reason && `: ${reason}`}
                    </td>
                  )}
                  <td class="number">{sure >= 0 && `${Math.round(100 * sure)}%`}</td>
                  {columns.map(({ name, numeric }, column) => (
                    <td key={name} class={numeric ? "number" : undefined}>
                      {fetched?.window.cells[held]?.[column]}
                    </td>
                  ))}
                </tr>
              );
            })}
          </tbody>
        </table>
      </div>
    </section>
  );
}
