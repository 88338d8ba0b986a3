// The few kinds of control and message that the panels are made of.
import type { ButtonHTMLAttributes, ComponentChildren, HTMLAttributes, SelectHTMLAttributes } from "preact";
import { useId, useRef, useState } from "preact/hooks";

/** Unlike a disabled button, one that is `off` keeps the keyboard's focus. */
export type ButtonProps = { label: string; off?: boolean } & ButtonHTMLAttributes;

/** Its class may be "primary", "quiet" or "link". */
export function Button({ label, off, onClick, ...attributes }: ButtonProps) {
  return (
    <button type="button" aria-disabled={off} onClick={off ? undefined : onClick} {...attributes}>
      {label}
    </button>
  );
}

type MessageProps = { text: ComponentChildren } & HTMLAttributes<HTMLDivElement>;

/** A line of news, if there is any. Its children are the buttons that lead on from it. */
export function Notice({ text, children, ...attributes }: MessageProps) {
  if (!text) return null;
  return (
    <div class="row notice" role="status" {...attributes}>
      <span>{text}</span>
      {children}
    </div>
  );
}

export const Problem = (props: MessageProps) => <Notice class="row problem" role="alert" {...props} />;

/** A value that is its own title; or one with its title, and perhaps a line of help. */
type Option<Value> = Value | readonly [value: Value, title: string, help?: string];

const spelled = <Value,>(option: Option<Value>) =>
  (Array.isArray(option) ? option : [option, option]) as [Value, string, string?];

export interface ChoiceProps<Value> {
  label: string;
  value: Value;
  options: readonly Option<Value>[];
  disabled?: boolean;
  unavailable?(value: Value): boolean;
  onChange(value: Value, place: number): void;
}

/** A menu whose label is for screen readers alone. */
export function Select<Value extends string | number>(
  props: ChoiceProps<Value> & Omit<SelectHTMLAttributes, "value" | "onChange" | "role">,
) {
  const { label, options, unavailable, onChange, ...attributes } = props;
  const all = options.map(spelled);
  return (
    <select
      aria-label={label}
      {...attributes}
      onChange={({ currentTarget: { selectedIndex } }) => onChange(all[selectedIndex][0], selectedIndex)}
    >
      {all.map(([each, title]) => (
        <option key={each} value={each} disabled={unavailable?.(each)}>
          {title}
        </option>
      ))}
    </select>
  );
}

export function Choice<Value extends string | number>(props: ChoiceProps<Value>) {
  const id = useId();
  const help = props.options.map(spelled).find(([each]) => each === props.value)?.[2];
  return (
    <div class="field">
      <label for={id}>{props.label}</label>
      <Select {...props} id={id} aria-describedby={help && `${id}-help`} />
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

/** If it `repeats`, pressing the present choice counts as a change too. */
export function Segments<Value extends string>(props: ChoiceProps<Value> & { repeats?: boolean }) {
  const { label, value, options, disabled, repeats, onChange } = props;
  const choose = (each: Value, place: number) => (repeats || each !== value) && onChange(each, place);
  return (
    <fieldset class="segmented" aria-label={label} disabled={disabled}>
      {options.map(spelled).map(([each, title], place) => (
        <Button key={each} label={title} aria-pressed={each === value} onClick={() => choose(each, place)} />
      ))}
    </fieldset>
  );
}

interface FieldProps<Value> {
  label: string;
  disabled?: boolean;
  onChange(value: Value): void;
}

export function Check({ label, onChange, ...attributes }: FieldProps<boolean> & { checked: boolean }) {
  return (
    <label class="check" title={label}>
      <input type="checkbox" {...attributes} onChange={(event) => onChange(event.currentTarget.checked)} />
      <span>{label}</span>
    </label>
  );
}

interface NumberInputProps extends FieldProps<number | undefined> {
  value: number | undefined;
  min: number;
  max?: number;
  step?: number | "any";
  placeholder?: string;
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
    <div class="row stretch inline-field">
      <span aria-hidden="true">{props.label}</span>
      <NumberInput {...props} />
    </div>
  );
}

type FileButtonProps = ButtonProps & { name: string; multiple?: boolean; onFiles(files: File[]): void };

export function FileButton({ name, multiple, onFiles, ...attributes }: FileButtonProps) {
  const input = useRef<HTMLInputElement>(null);
  const pick = ({ currentTarget: picker }: { currentTarget: HTMLInputElement }) => {
    const files = [...(picker.files ?? [])];
    // Otherwise picking the same file again, after editing it, would do nothing.
    picker.value = "";
    if (files.length) onFiles(files);
  };
  return (
    <>
      <Button {...attributes} onClick={() => input.current?.click()} />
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
