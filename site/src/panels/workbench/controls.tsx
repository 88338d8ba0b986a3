// The few kinds of control that the workbench's panels are made of.
import type { ComponentChildren } from "preact";
import { useId, useRef, useState } from "preact/hooks";

interface ChoiceProps<Value extends string> {
  label: string;
  value: Value;
  /** Each value with its title, and perhaps a line of help. */
  options: readonly (readonly [value: Value, title: string, help?: string])[];
  unavailable?(value: Value): boolean;
  onChange(value: Value): void;
}

export function Choice<Value extends string>({
  label,
  value,
  options,
  unavailable,
  onChange,
}: ChoiceProps<Value>) {
  const id = useId();
  const help = options.find(([each]) => each === value)?.[2];
  return (
    <div class="field">
      <label for={id}>{label}</label>
      <select
        id={id}
        value={value}
        aria-describedby={help && `${id}-help`}
        onChange={(event) => onChange(event.currentTarget.value as Value)}
      >
        {options.map(([each, title]) => (
          <option key={each} value={each} disabled={unavailable?.(each)}>
            {title}
          </option>
        ))}
      </select>
      {help && (
        <p class="help" id={`${id}-help`}>
          {help}
        </p>
      )}
    </div>
  );
}

/** A longer list would take a select longer to lay out than a frame lasts. */
const MOST_OPTIONS = 500;

export function columnOptions(names: readonly string[], chosen?: string | null): [string, string][] {
  const listed = names.filter((name, index) => index < MOST_OPTIONS || name === chosen);
  return listed.map((name) => [name, name.length > 60 ? `${name.slice(0, 59)}…` : name]);
}

interface SegmentsProps<Value extends string> {
  label: string;
  value: Value;
  options: readonly (readonly [value: Value, title: string])[];
  onChange(value: Value): void;
}

export function Segments<Value extends string>({ label, value, options, onChange }: SegmentsProps<Value>) {
  return (
    <fieldset class="segmented" aria-label={label}>
      {options.map(([each, title]) => (
        <button
          key={each}
          type="button"
          aria-pressed={each === value}
          onClick={() => each !== value && onChange(each)}
        >
          {title}
        </button>
      ))}
    </fieldset>
  );
}

export function Check(props: { label: string; checked: boolean; onChange(checked: boolean): void }) {
  return (
    <label class="check">
      <input
        type="checkbox"
        checked={props.checked}
        onChange={(event) => props.onChange(event.currentTarget.checked)}
      />
      {props.label}
    </label>
  );
}

interface NumberInputProps {
  label: string;
  value: number | undefined;
  min: number;
  step?: number | "any";
  placeholder?: string;
  onChange(value: number | undefined): void;
}

/** Reports a number once it is finished. Until then, an answer arriving does not disturb the typing. */
export function NumberInput({ label, value, onChange, ...attributes }: NumberInputProps) {
  const [draft, setDraft] = useState<string | null>(null);
  return (
    <input
      type="number"
      aria-label={label}
      {...attributes}
      value={draft ?? value ?? ""}
      onInput={(event) => setDraft(event.currentTarget.value)}
      onBlur={() => setDraft(null)}
      onChange={({ currentTarget: input }) => {
        // The browser says what is wrong, at the field, and the last good value stands.
        if (!input.reportValidity()) return;
        setDraft(null);
        onChange(input.value ? input.valueAsNumber : undefined);
      }}
    />
  );
}

export function NumberField(props: NumberInputProps) {
  return (
    <div class="inline-field">
      <span aria-hidden="true">{props.label}</span>
      <NumberInput {...props} />
    </div>
  );
}

interface FileButtonProps {
  name: string;
  class?: string;
  multiple?: boolean;
  onFiles(files: File[]): void;
  children: ComponentChildren;
}

export function FileButton({ name, multiple, onFiles, children, ...attributes }: FileButtonProps) {
  const input = useRef<HTMLInputElement>(null);
  const pick = ({ currentTarget: picker }: { currentTarget: HTMLInputElement }) => {
    const files = [...(picker.files ?? [])];
    // Otherwise picking the same file again, after editing it, would do nothing.
    picker.value = "";
    if (files.length) onFiles(files);
  };
  return (
    <>
      <button type="button" {...attributes} onClick={() => input.current?.click()}>
        {children}
      </button>
      <input ref={input} type="file" name={name} multiple={multiple} hidden onChange={pick} />
    </>
  );
}

/** Rare options, folded away. They are not rendered until they are wanted. */
export function Fold(props: { title: string; detail?: string; children: ComponentChildren }) {
  const [open, setOpen] = useState(false);
  return (
    <details class="fold" onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        {props.title} <span class="help">{props.detail}</span>
      </summary>
      {open && <div class="stack">{props.children}</div>}
    </details>
  );
}
