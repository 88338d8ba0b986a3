// The buttons that appear beside a branch once it is picked.
import type { Frame } from "../parts/frame";

export interface Action {
  label: string;
  run(): void;
}

/** Returns a function that shows `actions` just above a pixel, or hides them if there are none. */
export function createActions(frame: Frame): (actions: Action[], at?: [number, number]) => void {
  const bar = frame.plot
    .append("div")
    .attr("class", "figure-actions")
    .attr("role", "group")
    .attr("aria-label", "Selected branch")
    .property("hidden", true);
  return (actions, [x, y] = [0, 0]) => {
    bar
      .property("hidden", !actions.length)
      .selectAll("button")
      .data(actions)
      .join("button")
      .attr("type", "button")
      .text(({ label }) => label)
      .on("click", (_, { run }) => run());
    if (!actions.length) return;
    const { offsetWidth: width, offsetHeight: height } = bar.node() as HTMLElement;
    const left = Math.max(0, Math.min(x - width / 2, frame.plot.node().clientWidth - width));
    bar.style("left", `${left}px`).style("top", `${y >= height + 12 ? y - height - 12 : y + 12}px`);
  };
}
