import { useEffect, useState } from "preact/hooks";
import { engine } from "../../engine/client";
import type { Heatmap, Scatter } from "../../protocol";
import { FIGURES, figuresOf } from "../../state/figures";
import type { Display } from "../../state/fragment";
import { select } from "../../state/selection";
import type { Shown } from "../../state/session";
import { changeDisplay } from "../../state/workbench";
import { flagsOf } from "../../views/clusters";
import { formatCount } from "../../views/numbers";
import { Check, Choice, columnOptions, Segments } from "./controls";
import { Menu } from "./Menu";

interface ToolbarProps {
  shown: Shown;
  onMatches(points: Int32Array | null): void;
}

/** The choices that change the picture, not the clusters. */
export function Toolbar({ shown, onMatches }: ToolbarProps) {
  const { analysis, drawing, display } = shown;
  const describing = analysis.columns.filter(({ role }) => role !== "picture" && role !== "label");
  return (
    <div class="toolbar">
      <Segments
        label="Figure"
        value={drawing.kind}
        options={figuresOf(analysis).map((kind) => [kind, FIGURES[kind].title] as const)}
        onChange={(figure) => changeDisplay({ figure })}
      />
      {drawing.kind === "scatter" ? (
        <>
          <Axes scatter={drawing.scatter} />
          <Choice
            label="Colour"
            value={drawing.scatter.shading?.name ?? ""}
            options={[
              ["", "Cluster"],
              ...columnOptions(
                describing.map(({ name }) => name),
                display.colour,
              ),
            ]}
            onChange={(colour) => changeDisplay({ colour: colour || undefined })}
          />
        </>
      ) : (
        <>
          {drawing.kind === "heatmap" && <Strips heatmap={drawing.heatmap} />}
          {drawing.kind !== "describe" && (
            <Search key={shown.subject.data.file} shown={shown} onMatches={onMatches} />
          )}
        </>
      )}
    </div>
  );
}

function Axes({ scatter: { axes, choices } }: { scatter: Scatter }) {
  if (choices.length < 2) return null;
  const chosen = axes.map(({ column }) => column ?? "");
  const choose = (axis: number, column: string) => {
    const kept = chosen[1 - axis];
    // Choosing the other axis's column swaps the two.
    const other =
      (kept === column ? chosen[axis] : kept) || (choices.find((each) => each !== column) as string);
    const pair: Display["axes"] = axis ? [other, column] : [column, other];
    changeDisplay({ axes: column ? pair : undefined });
  };
  return (
    <>
      {["Across", "Up"].map((label, axis) => (
        <Choice
          key={label}
          label={label}
          value={chosen[axis]}
          options={[
            ...(choices.length > 2 || !chosen[axis] ? [["", `PC ${axis + 1}`] as const] : []),
            ...columnOptions(choices, chosen[axis]),
          ]}
          onChange={(column) => choose(axis, column)}
        />
      ))}
    </>
  );
}

function Strips({ heatmap: { strip_choices, row_strips, column_strips } }: { heatmap: Heatmap }) {
  if (!strip_choices.length) return null;
  const on = [...row_strips, ...column_strips].map(({ name }) => name);
  const toggle = (name: string) =>
    changeDisplay({ strips: strip_choices.filter((each) => on.includes(each) !== (each === name)) });
  return (
    <Menu title="Annotations">
      {columnOptions(strip_choices).map(([name, title]) => (
        <Check key={name} label={title} checked={on.includes(name)} onChange={() => toggle(name)} />
      ))}
    </Menu>
  );
}

function Search({ shown: { subject, analysis }, onMatches }: ToolbarProps) {
  const [text, setText] = useState("");
  const [found, setFound] = useState("");

  useEffect(() => {
    if (!text.trim()) return;
    const search = new AbortController();
    engine.call("results.search", { ...subject, text: text.trim() }, { signal: search.signal }).then(
      (points) => {
        setFound(`${formatCount(points.length)} found`);
        onMatches(points);
        select(points.length ? flagsOf(points, analysis.rows.length) : null);
      },
      // A search fails only with the analysis, whose own message is on screen.
      () => {},
    );
    return () => {
      search.abort();
      onMatches(null);
    };
  }, [text, analysis]);

  return (
    <div class="search">
      <span class="help" role="status">
        {text.trim() && found}
      </span>
      <input
        type="search"
        aria-label="Find a row"
        placeholder="Find a row"
        value={text}
        onInput={({ currentTarget: { value } }) => {
          setText(value);
          if (!value) select(null);
        }}
      />
    </div>
  );
}
