import type { ComponentChildren } from "preact";
import { useId, useLayoutEffect, useRef } from "preact/hooks";
import { Button } from "./controls";

interface DialogProps {
  title: string;
  wide?: boolean;
  onClose(): void;
  children: ComponentChildren;
}

/** A modal dialog, open for as long as it is rendered. */
export function Dialog({ title, wide, onClose, children }: DialogProps) {
  const dialog = useRef<HTMLDialogElement>(null);
  const titleId = useId();
  useLayoutEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog ref={dialog} class={wide ? "wide" : undefined} aria-labelledby={titleId} onClose={onClose}>
      <div class="row stretch dialog-head">
        <h2 id={titleId}>{title}</h2>
        <Button label="Close" class="quiet" onClick={() => dialog.current?.close()} />
      </div>
      <div class="stack dialog-body">{children}</div>
    </dialog>
  );
}
