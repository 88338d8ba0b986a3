// Places and sizes in pixels, and how SVG and CSS spell them.

export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

export type Point = [x: number, y: number];
export type Span = [from: number, to: number];
export type Direction = "x" | "y";

/** Which way each key points on the screen. */
export const ARROWS: Record<string, Point> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

export const clamp = (value: number, low: number, high: number) => Math.max(low, Math.min(high, value));

export const middleOf = ({ x, y, width, height }: Box): Point => [x + width / 2, y + height / 2];

/** From x, y, x, y and so on. */
export function pointsOf(flat: Float64Array): Point[] {
  return Array.from({ length: flat.length / 2 }, (_, index) => [flat[2 * index], flat[2 * index + 1]]);
}

export function contains(box: Box, x: number, y: number): boolean {
  return x >= box.x && x <= box.x + box.width && y >= box.y && y <= box.y + box.height;
}

/** Hundredths of a pixel are enough, and keep path data short. */
export const rounded = (pixels: number) => Math.round(pixels * 100) / 100;

/** A `transform` to this place. */
export function at(x: number, y: number, degrees = 0): string {
  return `translate(${rounded(x)},${rounded(y)})${degrees ? ` rotate(${rounded(degrees)})` : ""}`;
}

/** Path data for a line through `points`. */
export const through = (...points: Point[]) => `M${points.map((point) => point.map(rounded)).join("L")}`;

export function boxPath({ x, y, width, height }: Box): string {
  return `M${rounded(x)},${rounded(y)}h${rounded(width)}v${rounded(height)}h${rounded(-width)}Z`;
}

/** The `style` that lays an HTML element over `box`. */
export function over({ x, y, width, height }: Box) {
  return { left: `${x}px`, top: `${y}px`, width: `${width}px`, height: `${height}px` };
}
