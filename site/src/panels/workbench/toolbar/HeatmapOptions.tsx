// The controls of the heatmap, and the strips that it shares with the dendrogram.
import { engine } from "../../../engine/client";
import type { Heatmap, Shading } from "../../../protocol";
import { asFile } from "../../../sources/pieces";
import type { Shown } from "../../../state/session";
import { runTask } from "../../../state/tasks";
import { changeDisplay } from "../../../state/workbench";
import { PALETTES, paletteOf } from "../../../views/heatmap/palettes";
import { download } from "../../download";
import { Check, Choice, columnOptions, NumberField } from "../controls";
import { Menu } from "../Menu";
import { wantedDisplay } from "./wanted";

export function Strips({ shown, choices, strips }: { shown: Shown; choices: string[]; strips: Shading[] }) {
  if (!choices.length) return null;
  const on = wantedDisplay(shown).strips ?? strips.map(({ name }) => name);
  const toggle = (name: string, wanted: boolean) => {
    const others = on.filter((each) => each !== name);
    changeDisplay({ strips: wanted ? [...others, name] : others });
  };
  return (
    <Menu title="Annotations">
      {columnOptions(choices).map(([name, title]) => (
        <Check key={name} label={title} checked={on.includes(name)} onChange={(to) => toggle(name, to)} />
      ))}
    </Menu>
  );
}

export function HeatmapOptions({ shown, heatmap }: { shown: Shown; heatmap: Heatmap }) {
  const [{ analysis }, display] = [shown, wantedDisplay(shown)];
  const numeric = heatmap.categorical.filter((isCategory) => !isCategory).length;
  const marks = (
    <Check
      label="Mark doubtful rows"
      checked={display.marks ?? true}
      onChange={(on) => changeDisplay({ marks: on && undefined })}
    />
  );
  if (!numeric) return <Menu title="Options">{marks}</Menu>;
  const limits = display.limits ?? heatmap.domain;
  function setLimit(end: number, value: number | undefined) {
    const next = limits.with(end, value ?? heatmap.domain[end]);
    // A limit that passes the other takes it along.
    if (next[0] >= next[1]) next[1 - end] = next[end] + (limits[1 - end] - limits[end]);
    changeDisplay({ limits: String(next) === String(heatmap.domain) ? undefined : next });
  }
  return (
    <Menu title="Options">
      {analysis.has_features && numeric > 1 && <ColumnOptions shown={shown} heatmap={heatmap} />}
      <Choice
        label="Palette"
        value={paletteOf(heatmap, display).name}
        options={PALETTES.map(({ name, title }) => [name, title] as const)}
        onChange={(palette) => changeDisplay({ palette })}
      />
      {["Lowest colour at", "Highest colour at"].map((label, end) => (
        <NumberField
          key={label}
          label={label}
          value={display.limits?.[end]}
          placeholder={String(heatmap.domain[end])}
          min={-Number.MAX_VALUE}
          step="any"
          onChange={(value) => setLimit(end, value)}
        />
      ))}
      {marks}
    </Menu>
  );
}

function ColumnOptions({ shown: { subject }, heatmap }: { shown: Shown; heatmap: Heatmap }) {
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
      {k && (
        <button type="button" onClick={() => save(k)}>
          Save the columns’ clusters <span class="help">CSV</span>
        </button>
      )}
    </>
  );
}
