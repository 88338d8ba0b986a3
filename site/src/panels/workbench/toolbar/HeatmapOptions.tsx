// The controls of the heatmap, and the strips that it shares with the dendrogram.
import { engine } from "../../../engine/client";
import type { Heatmap } from "../../../protocol";
import { asFile, download } from "../../../sources/files";
import type { Shown } from "../../../state/answers";
import { runTask } from "../../../state/tasks";
import { changeDisplay, wantedDisplay } from "../../../state/workbench";
import { PALETTES, paletteOf } from "../../../views/heatmap/palettes";
import { Button, Check, Choice, columnOptions, NumberField } from "../../controls";
import { Menu } from "../../Menu";
import { Switch } from "./PointOptions";

export function Strips({ choices, rows, columns }: Heatmap["strips"]) {
  if (!choices.length) return null;
  const on = wantedDisplay.value.strips ?? [...rows, ...columns].map(({ name }) => name);
  const toggle = (name: string, wanted: boolean) => {
    const others = on.filter((each) => each !== name);
    changeDisplay({ strips: wanted ? [...others, name] : others });
  };
  return (
    <Menu label="Annotations">
      {columnOptions(choices).map(([name, title]) => (
        <Check key={name} label={title} checked={on.includes(name)} onChange={(to) => toggle(name, to)} />
      ))}
    </Menu>
  );
}

type Props = { shown: Shown; heatmap: Heatmap };

export function HeatmapOptions({ shown, heatmap }: Props) {
  const [{ analysis }, display] = [shown, wantedDisplay.value];
  const numeric = heatmap.categorical.filter((isCategory) => !isCategory).length;
  const limits = display.limits ?? heatmap.domain;
  function setLimit(end: number, value: number | undefined) {
    const next = limits.with(end, value ?? heatmap.domain[end]);
    // A limit that passes the other takes it along.
    if (next[0] >= next[1]) next[1 - end] = next[end] + (limits[1 - end] - limits[end]);
    changeDisplay({ limits: String(next) === String(heatmap.domain) ? undefined : next });
  }
  return (
    <>
      <Strips {...heatmap.strips} />
      <Menu label="Options">
        {analysis.has_features && numeric > 1 && <ColumnOptions shown={shown} heatmap={heatmap} />}
        {numeric > 0 && (
          <Choice
            label="Palette"
            value={paletteOf(heatmap, display).name}
            options={PALETTES.map(({ name, title }) => [name, title] as const)}
            onChange={(palette) => changeDisplay({ palette })}
          />
        )}
        {(numeric ? ["Lowest colour at", "Highest colour at"] : []).map((label, end) => (
          <NumberField
            label={label}
            value={display.limits?.[end]}
            placeholder={String(heatmap.domain[end])}
            min={-Number.MAX_VALUE}
            step="any"
            onChange={(value) => setLimit(end, value)}
          />
        ))}
        <Switch label="Mark doubtful rows" field="marks" usual />
      </Menu>
    </>
  );
}

function ColumnOptions({ shown: { subject }, heatmap }: Props) {
  const k = heatmap.column_cut?.names.length;
  const save = (k: number) =>
    runTask("Writing the file", async (options) =>
      download(await asFile(await engine.call("exports.column_clusters", { ...subject, k }, options))),
    );
  return (
    <>
      <Choice
        label="Columns"
        value={heatmap.column_linkage ? "tree" : "file"}
        options={[
          ["tree", "By their tree"],
          ["file", "As in the file"],
        ]}
        onChange={(column_order) => changeDisplay({ column_order })}
      />
      {heatmap.column_linkage && (
        <NumberField
          label="Clusters of columns"
          value={k ?? 1}
          min={1}
          onChange={(value = 1) => changeDisplay({ column_k: value >= 2 ? Math.round(value) : undefined })}
        />
      )}
      {k && <Button label="Save the columns’ clusters (CSV)" onClick={() => save(k)} />}
    </>
  );
}
