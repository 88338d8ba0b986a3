// Sorting the table of rows. The engine holds the cells, so it finds the order.
import { useEffect, useState } from "preact/hooks";
import { engine } from "../../../engine/client";
import type { Shown } from "../../../state/session";
import { same } from "../../../state/values";

export interface Sorting {
  /** A column goes by its name, which outlasts its place. */
  by: "row" | "cluster" | "confidence" | { name: string };
  falling: boolean;
}

/** All the table's rows, or null for the file's order. The last order stays until the next comes. */
export function useRowOrder({ subject, analysis }: Shown, sorting: Sorting | null): Int32Array | null {
  const [order, setOrder] = useState<Int32Array | null>(null);
  const wanted = sorting?.by;
  const by =
    typeof wanted === "object" ? analysis.columns.findIndex(({ name }) => name === wanted.name) : wanted;
  useEffect(() => {
    if (!sorting || by === undefined || by === -1) return setOrder(null);
    const asking = new AbortController();
    const options = { signal: asking.signal, background: by === "confidence" };
    // Sorting fails only with the analysis, whose own message is on screen.
    engine.call("rows.order", { ...subject, by, falling: sorting.falling }, options).then(setOrder, () => {});
    return () => asking.abort();
  }, [analysis, sorting]);
  return order?.length === analysis.row_count ? order : null;
}

interface HeadingProps {
  title: string;
  by: Sorting["by"];
  numeric: boolean;
  sorting: Sorting | null;
  onSort(sorting: Sorting | null): void;
}

/** Each press takes the next of rising, falling and the file's order. */
export function SortingHeading({ title, by, numeric, sorting, onSort }: HeadingProps) {
  const own = same(sorting?.by, by) ? sorting : null;
  return (
    <th
      class={numeric ? "number" : undefined}
      aria-sort={own ? (own.falling ? "descending" : "ascending") : undefined}
    >
      <button
        type="button"
        aria-label={`Sort by ${title}`}
        title={`Sort by ${title}`}
        onClick={() => onSort(own?.falling ? null : { by, falling: Boolean(own) })}
      >
        {title}
      </button>
    </th>
  );
}
