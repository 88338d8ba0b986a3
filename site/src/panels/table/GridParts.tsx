import { useLayoutEffect, useRef } from "preact/hooks";
import type { PreviewColumn } from "../../protocol";
import { formatCount } from "../../views/numbers";
import type { LineUse, Use } from "./changes";

const USES: Record<Use, string> = {
  feature: "Cluster on it",
  codes: "Cluster as codes",
  describe: "Describes",
  label: "Names the rows",
  picture: "Picture",
  ignore: "Not used",
};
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
  const uses = Object.entries(USES).filter(([use]) => use !== "codes" || coded || column.kind === "number");
  return (
    <>
      <span class="help">
        {KINDS[column.kind]}
        {column.missing > 0 && ` · ${formatCount(column.missing)} blank`}
      </span>
      <select
        aria-label={`Role of ${column.name}`}
        data-role={column.role}
        value={coded && column.role === "feature" ? "codes" : column.role}
        disabled={disabled}
        tabIndex={tabbable ? 0 : -1}
        onChange={(event) => onChange(event.currentTarget.value as Use)}
      >
        {uses.map(([use, text]) => (
          <option key={use} value={use}>
            {text}
          </option>
        ))}
      </select>
    </>
  );
}

const LINE_USES: Record<LineUse, string> = { row: "A row", annotation: "An annotation", skip: "Skipped" };

interface LineProps {
  /** Undefined if the chosen cell is in no line of the file. */
  line?: number;
  use?: LineUse;
  onChange(use: LineUse): void;
}

/** What the chosen line of the file is. */
export function LineChoice({ line, use, onChange }: LineProps) {
  return (
    <div class="row line-choice">
      <span>{line ? `Line ${formatCount(line)} is` : "This line is"}</span>
      <fieldset class="segmented" aria-label="What the chosen line is" disabled={!line}>
        {(Object.keys(LINE_USES) as LineUse[]).map((each) => (
          <button
            key={each}
            type="button"
            aria-pressed={each === use}
            onClick={() => each === use || onChange(each)}
          >
            {LINE_USES[each]}
          </button>
        ))}
      </fieldset>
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
      aria-label={label}
      autocomplete="off"
      autocapitalize="off"
      onKeyDown={onKeyDown}
      onBlur={(event) => end(event.currentTarget.value)}
    />
  );
}
