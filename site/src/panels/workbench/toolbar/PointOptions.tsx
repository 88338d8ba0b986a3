// The controls of the scatter and the map.
import { range } from "d3";
import type { Scatter } from "../../../protocol";
import type { Shown } from "../../../state/answers";
import { changeDisplay, wantedDisplay } from "../../../state/workbench";
import { Check, Choice, columnOptions } from "../../controls";
import { Menu } from "../../Menu";

/** A part of the figure that can be turned on or off. Only a departure from the `usual` is kept. */
export function Switch(props: { label: string; field: "cells" | "marks" | "loadings"; usual?: boolean }) {
  const { label, field, usual = false } = props;
  const onChange = (on: boolean) => changeDisplay({ [field]: on === usual ? undefined : on });
  return <Check label={label} checked={wantedDisplay.value[field] ?? usual} onChange={onChange} />;
}

export function PointOptions({ shown, scatter }: { shown: Shown; scatter: Scatter }) {
  const [{ analysis }, display] = [shown, wantedDisplay.value];
  const marks = scatter.centroids ? "Centroids and marks" : scatter.anchors ? "Names and marks" : "Marks";
  const describing = analysis.columns.filter(({ role }) => role !== "picture" && role !== "label");
  const names = describing.map(({ name }) => name);
  return (
    <Menu label={shown.drawing.kind === "map" ? "Colour and marks" : "Axes and colour"}>
      <Axes scatter={scatter} />
      <Choice
        label="Colour"
        value={scatter.shading?.name ?? ""}
        options={[["", "Cluster"], ...columnOptions(names, display.colour)]}
        onChange={(colour) => changeDisplay({ colour: colour || undefined })}
      />
      {(scatter.centroids || scatter.ellipses) && (
        <Switch
          label={scatter.centroids ? "Voronoi cells" : "Ellipses"}
          field="cells"
          usual={scatter.cells}
        />
      )}
      <Switch label={marks} field="marks" usual />
      {scatter.axes[0].component && analysis.has_features && (
        <Switch label="Columns as arrows (loadings)" field="loadings" />
      )}
    </Menu>
  );
}

/** A component's value in the menu. No column's name starts with a line break. */
const COMPONENT = "\n";

/** Both axes are columns, or both are components. Choosing what the other axis has swaps the two. */
function paired<Value>(axis: number, value: Value, now: (Value | null)[], all: Value[]): Value[] {
  const kept = now[1 - axis] === value ? now[axis] : now[1 - axis];
  const other = kept ?? (all.find((each) => each !== value) as Value);
  return axis ? [other, value] : [value, other];
}

function Axes({ scatter: { axes, choices, components } }: { scatter: Scatter }) {
  const numbers = range(1, components + 1);
  const columns = choices.length < 2 ? [] : choices;
  if (columns.length + components < 2) return null;
  function choose(axis: number, value: string) {
    if (!value.startsWith(COMPONENT)) {
      const now = axes.map(({ column }) => column);
      return changeDisplay({ axes: paired(axis, value, now, columns), components: undefined });
    }
    const now = axes.map(({ component }) => component);
    changeDisplay({ axes: undefined, components: paired(axis, Number(value), now, numbers) });
  }
  return (
    <>
      {["Across", "Up"].map((label, axis) => (
        <Choice
          label={label}
          value={axes[axis].column ?? COMPONENT + axes[axis].component}
          options={[
            ...numbers.map((number) => [COMPONENT + number, `PC ${number}`] as const),
            ...columnOptions(columns, axes[axis].column),
          ]}
          onChange={(value) => choose(axis, value)}
        />
      ))}
    </>
  );
}
