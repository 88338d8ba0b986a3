import { useEffect, useId, useRef, useState } from "preact/hooks";
import { Button } from "../../panels/controls";
import "./dialog.css";

/** Text to take away, with a button that copies it. */
export function Snippet({ title, help, text }: { title: string; help?: string; text: string }) {
  const id = useId();
  const box = useRef<HTMLTextAreaElement>(null);
  const [outcome, setOutcome] = useState("");
  useEffect(() => setOutcome(""), [text]);
  async function copy() {
    try {
      await navigator.clipboard.writeText(text);
      setOutcome("Copied");
    } catch {
      // A page on plain http has no clipboard.
      box.current?.select();
      setOutcome("Selected: now copy it");
    }
  }
  return (
    <div class="snippet">
      <label for={id}>{title}</label>
      <span class="help" role="status">
        {outcome || help}
      </span>
      <Button label="Copy" aria-label={`Copy: ${title}`} onClick={copy} />
      <textarea ref={box} id={id} readOnly spellcheck={false} rows={3} value={text} />
    </div>
  );
}
