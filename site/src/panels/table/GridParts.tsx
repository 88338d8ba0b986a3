import { useLayoutEffect, useRef } from "preact/hooks";
import type { PreviewColumn, SkippedLine } from "../../protocol";
import { formatCount } from "../../views/numbers";
import { type ChoiceProps, Segments, Select } from "../controls";
import type { LineUse, Use } from "./changes";

const USES = [
  ["feature", "Cluster on it"],
  ["codes", "Cluster as codes"],
  ["describe", "Describes"],
  ["label", "Names the rows"],
  ["picture", "Picture"],
  ["ignore", "Not used"],
] as const;
const KINDS = { number: "Numbers", category: "Categories", text: "Text", date: "Dates" };

interface RoleProps {
  column: PreviewColumn;
  disabled: boolean;
  /** Only the active column's menu is in the tab order, since a table may have thousands. */
  tabbable: boolean;
  coded: boolean;
  onChange(use: Use): void;
}

export function ColumnRole({ column, disabled, tabbable, coded, onChange }: RoleProps) {
  return (
    <>
      <span class="help clip">
        {KINDS[column.kind]}
        {column.missing > 0 && ` · ${formatCount(column.missing)} blank`}
      </span>
      <Select<Use>
        label={`Role of ${column.name}`}
        data-role={column.role}
        value={coded && column.role === "feature" ? "codes" : column.role}
        options={USES.filter(([use]) => use !== "codes" || coded || column.kind === "number")}
        disabled={disabled}
        tabIndex={tabbable ? 0 : -1}
        onChange={onChange}
      />
    </>
  );
}

const LINE_USES = [
  ["row", "A row"],
  ["annotation", "An annotation"],
  ["skip", "Skipped"],
] as const;

type LineChoiceProps = Pick<ChoiceProps<LineUse>, "value" | "onChange"> & { line: number };

/** What the chosen line of the file is. `line` is 0 if the chosen cell is in none. */
export function LineChoice({ line, ...choice }: LineChoiceProps) {
  return (
    <div class="row line-choice">
      <span>{line ? `Line ${formatCount(line)} is` : "This line is"}</span>
      <Segments label="What the chosen line is" options={LINE_USES} disabled={!line} {...choice} />
    </div>
  );
}

/** Why a line is no row. It stays in sight at the line's end, however the grid is scrolled. */
export function Reason({ text, lines }: { text: string; lines?: SkippedLine }) {
  const span = lines && [...new Set([lines.line, lines.last_line])].map(formatCount);
  const prefix = span ? `${span[1] ? "Lines" : "Line"} ${span.join("–")}: ` : "";
  return (
    // biome-ignore lint/a11y: it is a part of one ARIA grid, which takes the keys for it
    <div class="reason clip" role="gridcell" title={prefix + text}>
      <span class="line-number">{prefix}</span>
      {text}
    </div>
  );
}

interface EditorProps {
  label: string;
  start: string;
  /** `text` is null if the edit was abandoned. `step` is where the key that ended it leads. */
  onEnd(text: string | null, step?: [down: number, across: number]): void;
}

export function CellEditor({ label, start, onEnd }: EditorProps) {
  const input = useRef<HTMLInputElement>(null);
  const ended = useRef(false);
  const end: EditorProps["onEnd"] = (...outcome) => {
    if (ended.current) return;
    ended.current = true;
    onEnd(...outcome);
  };
  useLayoutEffect(() => {
    const element = input.current as HTMLInputElement;
    element.value = start;
    element.focus({ preventScroll: true });
    // Scrolling away removes the editor without a blur, which must not lose what was typed.
    return () => end(element.value);
  }, []);

  function onKeyDown(event: KeyboardEvent) {
    const back = event.shiftKey ? -1 : 1;
    const steps: Record<string, [number, number]> = {
      Enter: [back, 0],
      Tab: [0, back],
      ArrowDown: [1, 0],
      ArrowUp: [-1, 0],
      Escape: [0, 0],
    };
    event.stopPropagation();
    if (!steps[event.key] || event.isComposing) return;
    event.preventDefault();
    end(event.key === "Escape" ? null : (input.current as HTMLInputElement).value, steps[event.key]);
  }

  return (
    <input
      ref={input}
      class="cell-editor"
      aria-label={label}
      autocomplete="off"
      autocapitalize="off"
      onKeyDown={onKeyDown}
      onBlur={(event) => end(event.currentTarget.value)}
    />
  );
}
