// Sharing the keyboard with a slide deck: a key belongs to the deck unless a control has a use for it.

const SLIDER_KEYS = /^(Arrow|Home|End)/;
const SLIDE_KEYS = /^(Arrow|Page| $)/;

/** Whether the focused control acts on this key. Page Up and Down, which clickers send, always turn slides. */
export function isTaken(event: KeyboardEvent): boolean {
  const target = event.composedPath()[0] as Element;
  if (event.defaultPrevented) return true;
  if (target.matches("input[type=range]")) return SLIDER_KEYS.test(event.key);
  if (target.matches("input, select, textarea")) return !event.key.startsWith("Page");
  return target.matches("button, summary, a") && [" ", "Enter"].includes(event.key);
}

/** A frame that has the focus keeps keys from its parent, so this passes them on, in reveal.js's own message. */
export function passKeysToDeck(): void {
  if (parent === window) return;
  addEventListener("keydown", (event) => {
    if (!SLIDE_KEYS.test(event.key) || isTaken(event) || event.altKey || event.ctrlKey || event.metaKey)
      return;
    parent.postMessage(JSON.stringify({ method: "triggerKey", args: [event.keyCode] }), "*");
  });
}
