import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";

/** A button that drops a panel. It closes on Escape, on leaving it, and when a button in it is pressed. */
export function Menu(props: { title: string; class?: string; children: ComponentChildren }) {
  const [open, setOpen] = useState(false);
  const menu = useRef<HTMLDivElement>(null);
  const opener = useRef<HTMLButtonElement>(null);

  useLayoutEffect(() => {
    if (!open) return;
    const listeners = new AbortController();
    const close = () => {
      setOpen(false);
      opener.current?.focus();
    };
    const leave = ({ target }: Event) => menu.current?.contains(target as Node) || setOpen(false);
    addEventListener("pointerdown", leave, listeners);
    addEventListener("focusin", leave, listeners);
    addEventListener("keydown", ({ key }) => key === "Escape" && close(), listeners);
    menu.current?.addEventListener(
      "click",
      ({ target }) => (target as Element).closest(".menu-items button") && close(),
      listeners,
    );
    return () => listeners.abort();
  }, [open]);

  return (
    <div ref={menu} class="menu">
      <button
        ref={opener}
        type="button"
        class={props.class}
        aria-expanded={open}
        onClick={() => setOpen(!open)}
      >
        {props.title}
      </button>
      {open && <div class="raised stack menu-items">{props.children}</div>}
    </div>
  );
}
