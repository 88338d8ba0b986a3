// Small tools for drawing in SVG. Style marks with attributes, and use the theme's variables for what
// is not data (`fill="var(--muted)"`): they follow the colour scheme, and saving resolves them.
import type { Selection } from "d3";

// biome-ignore lint/suspicious/noExplicitAny: D3's selections are invariant in their type arguments
export type Group = Selection<any, any, any, any>;

export interface Box {
  left: number;
  top: number;
  width: number;
  height: number;
}

export const FONT = 'Inter, system-ui, -apple-system, "Segoe UI", Roboto, Helvetica, Arial, sans-serif';
export const FONT_SIZE = 11;

/** The child of `parent` with this class, made on first use. Layers stack in the order of first use. */
export function layer(parent: Group, name: string, tag = "g"): Group {
  const existing = parent.selectChild(`.${name}`);
  return existing.empty() ? parent.append(tag).attr("class", name) : existing;
}

let clips = 0;

/** A layer that shows only what falls inside `box`. */
export function clippedLayer(parent: Group, name: string, box: Box): Group {
  const clip = layer(parent, `${name}-clip`, "clipPath");
  if (!clip.attr("id")) clip.attr("id", `covey-clip-${clips++}`);
  layer(clip, "window", "rect").call(place, box);
  return layer(parent, name).attr("clip-path", `url(#${clip.attr("id")})`);
}

export function place(rect: Group, { left, top, width, height }: Box): void {
  rect.attr("x", left).attr("y", top).attr("width", Math.max(0, width)).attr("height", Math.max(0, height));
}

export function contains({ left, top, width, height }: Box, x: number, y: number): boolean {
  return x >= left && x <= left + width && y >= top && y <= top + height;
}

/** Hundredths of a pixel are enough, and keep path data short. */
export function rounded(pixels: number): number {
  return Math.round(pixels * 100) / 100;
}

let ruler: CanvasRenderingContext2D | undefined;

export function textWidth(text: string, size = FONT_SIZE): number {
  if (!ruler) {
    ruler = document.createElement("canvas").getContext("2d") as CanvasRenderingContext2D;
    ruler.font = `${FONT_SIZE}px ${FONT}`;
  }
  return (ruler.measureText(text.slice(0, 300)).width * size) / FONT_SIZE;
}

/** `text`, cut short with an ellipsis if it is wider than `width`. */
export function fitText(text: string, width: number, size = FONT_SIZE): string {
  const whole = textWidth(text, size);
  if (whole <= width + 0.5) return text;
  const letters = Array.from(text.slice(0, 300));
  let keep = Math.floor((letters.length * width) / whole);
  while (keep > 0 && textWidth(`${letters.slice(0, keep).join("")}…`, size) > width) keep--;
  return keep > 0 ? `${letters.slice(0, keep).join("")}…` : "";
}
