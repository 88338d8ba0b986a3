import { useRef, useState } from "preact/hooks";
import { useWindowEvents } from "../views/parts/hooks";
import { Button, type ButtonProps } from "./controls";

/** A button that drops a panel. It closes on Escape, on leaving it, and when a button in it is pressed. */
export function Menu({ children, ...button }: Omit<ButtonProps, "ref">) {
  const [open, setOpen] = useState(false);
  const menu = useRef<HTMLDivElement>(null);
  const opener = useRef<HTMLButtonElement>(null);

  function close() {
    setOpen(false);
    opener.current?.focus();
  }
  const leave = ({ target }: Event) => menu.current?.contains(target as Node) || setOpen(false);
  const keydown = ({ key }: KeyboardEvent) => key === "Escape" && close();
  const onClick = ({ target }: Event) => (target as Element).closest(".menu-items button") && close();
  useWindowEvents({ pointerdown: leave, focusin: leave, keydown }, open);

  return (
    // biome-ignore lint/a11y: it only hears the clicks of its buttons
    <div ref={menu} class="menu" onClick={onClick}>
      <Button ref={opener} {...button} aria-expanded={open} onClick={() => setOpen(!open)} />
      {open && <div class="raised stack menu-items">{children}</div>}
    </div>
  );
}
