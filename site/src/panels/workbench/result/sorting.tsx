// Sorting the table of rows. The engine holds the cells, so it finds the order.
import { engine } from "../../../engine/client";
import type { Shown } from "../../../state/session";
import { same } from "../../../state/values";
import { Button } from "../../controls";
import { useAsync } from "../../useAnswer";

export interface Sorting {
  /** A column goes by its name, which outlasts its place. */
  by: "row" | "cluster" | "confidence" | { name: string };
  falling: boolean;
}

/** All the table's rows, or null for the file's order. The last order stays until the next comes. */
export function useRowOrder({ subject, analysis }: Shown, sorting: Sorting | null): Int32Array | null {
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
      <Button
        label={title}
        aria-label={`Sort by ${title}`}
        title={`Sort by ${title}`}
        onClick={() => onSort(own?.falling ? null : { by, falling: Boolean(own) })}
      />
    </th>
  );
}
