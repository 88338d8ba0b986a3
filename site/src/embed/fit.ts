// A frame cannot ask its page for more height, so a lesson makes do with what it has.

/** A board lower than this cannot be read or painted on. Past it, the whole lesson is scaled down. */
const LEAST_STAGE_PX = 110;
/** Text any smaller is worse than a scroll bar. */
const LEAST_ZOOM = 0.7;
const [STAGE_STEP_PX, ZOOM_STEP] = [8, 0.02];

/** Keeps the lesson in `root` within the window. It grows again only with the window, and so holds still. */
export function fitLessonToFrame(root: HTMLElement): void {
  let [stage, zoom] = [0, 1];
  function overflows(): boolean {
    root.style.setProperty("--stage-height", `${stage}px`);
    root.style.setProperty("--zoom", String(zoom));
    return root.getBoundingClientRect().height > innerHeight + 1;
  }
  function shrink(): void {
    if (!root.querySelector(".lesson-figure")) return;
    while (overflows() && stage > LEAST_STAGE_PX) stage -= STAGE_STEP_PX;
    while (overflows() && zoom > LEAST_ZOOM) zoom -= ZOOM_STEP;
  }
  function refit(): void {
    [stage, zoom] = [innerHeight, 1];
    shrink();
  }
  // Not a ResizeObserver, which may not resize what it watches.
  new MutationObserver(shrink).observe(root, { childList: true, characterData: true, subtree: true });
  addEventListener("resize", refit);
  addEventListener("hashchange", refit);
  refit();
}
