// The report's layout for paper, whose type shrinks a little if long headings would overrun four pages.

/** In pixels: four Letter pages, less the room that is lost where a page breaks. */
const FOUR_PAGES = 3150;
const ZOOMS = [1, 0.92, 0.85, 0.78, 0.72];

export function layOutWhenPrinted(holder: HTMLElement): void {
  const { classList, style } = document.documentElement;
  let closed: HTMLDetailsElement[] = [];
  addEventListener("beforeprint", () => {
    closed = [...holder.querySelectorAll<HTMLDetailsElement>(".report-part:not([open], .report-shown)")];
    for (const part of closed) part.open = true;
    classList.add("on-paper");
    for (const zoom of ZOOMS) {
      style.setProperty("--zoom", String(zoom));
      if (holder.offsetHeight <= FOUR_PAGES) break;
    }
  });
  addEventListener("afterprint", () => {
    classList.remove("on-paper");
    for (const part of closed) part.open = false;
  });
}
