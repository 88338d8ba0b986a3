import type { Group } from "./marks";

export interface Tip {
  title: string;
  lines?: string[];
  /** A swatch before the title. */
  colour?: string;
  picture?: string;
}

export interface Tooltip {
  /** `x` and `y` are in the plot's pixels. */
  show(tip: Tip, x: number, y: number): void;
  hide(): void;
}

const GAP = 14;

/** Beside the pointer on whichever side has room, and never outside the plot. */
function beside(pointer: number, size: number, room: number): number {
  const start = pointer + GAP + size <= room ? pointer + GAP : pointer - GAP - size;
  return Math.max(0, Math.min(start, room - size));
}

export function createTooltip(plot: Group): Tooltip {
  const box = plot.append("div").attr("class", "figure-tip").property("hidden", true);
  const picture = box.append("img").attr("alt", "").attr("referrerpolicy", "no-referrer");
  const title = box.append("strong");
  return {
    show(tip, x, y) {
      box.property("hidden", false);
      picture.property("hidden", !tip.picture);
      if (tip.picture && picture.attr("src") !== tip.picture) picture.attr("src", tip.picture);
      title.text(tip.title.slice(0, 300)).classed("swatched", !!tip.colour);
      title.style("--swatch", tip.colour ?? "");
      box
        .selectAll("div")
        .data(tip.lines ?? [])
        .join("div")
        .text((line) => line.slice(0, 300));
      const { offsetWidth, offsetHeight } = box.node() as HTMLElement;
      const { clientWidth, clientHeight } = plot.node();
      const [left, top] = [beside(x, offsetWidth, clientWidth), beside(y, offsetHeight, clientHeight)];
      box.style("translate", `${Math.round(left)}px ${Math.round(top)}px`);
    },
    hide: () => void box.property("hidden", true),
  };
}
