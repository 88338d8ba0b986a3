// Zoom and pan that leave the page's scrolling alone: the wheel zooms only with Ctrl held (as a
// trackpad's pinch does), and one finger pans only once the figure is zoomed in.
import { signal } from "@preact/signals";
import { type D3ZoomEvent, pointer, select, zoom, zoomTransform } from "d3";
import { ARROWS, type Box, clamp, type Direction, middleOf, type Point, type Span } from "../parts/geometry";

/** The visible part of each axis, as fractions of the whole. */
export type Spans = Record<Direction, Span>;
export const WHOLE: Spans = { x: [0, 1], y: [0, 1] };

/** The box that zooms, and how far each direction may be magnified. */
export type Limits = { box: Box } & Record<Direction, number>;

const DIRECTIONS = ["x", "y"] as const;
const ROUNDING = 1.001;

export class Viewport {
  readonly spans = signal(WHOLE);
  /** Those of the picture that was last drawn. */
  limits: Limits = { box: { x: 0, y: 0, width: 1, height: 1 }, x: 1, y: 1 };

  private extent(direction: Direction): number {
    const [from, to] = this.spans.value[direction];
    return to - from;
  }

  get isZoomed(): boolean {
    return DIRECTIONS.some((direction) => this.extent(direction) * ROUNDING < 1);
  }

  get canZoomIn(): boolean {
    return DIRECTIONS.some((direction) => this.extent(direction) * this.limits[direction] > ROUNDING);
  }

  /** Shows `extent` of the whole, or what is allowed, with `held` at this `share` of the way across the box. */
  private place(direction: Direction, extent: number, held: number, share: number): void {
    const allowed = Math.min(1, Math.max(extent, 1 / this.limits[direction]));
    const start = clamp(held - share * allowed, 0, 1 - allowed);
    this.spans.value = { ...this.spans.value, [direction]: [start, start + allowed] };
  }

  /** Magnifies a span to fill the box, as far as is allowed. The other direction stays. */
  show(direction: Direction, [from, to]: Span): void {
    this.place(direction, to - from, (from + to) / 2, 0.5);
  }

  /** Pans as little as possible to make `fraction` visible. */
  reveal(direction: Direction, fraction: number): void {
    const [[start], extent] = [this.spans.value[direction], this.extent(direction)];
    this.place(direction, extent, fraction, clamp((fraction - start) / extent, 0.1, 0.9));
  }

  /** Scales by `by`, taking what was at the pixel `from` to the pixel `to`. */
  move(by: number, from = middleOf(this.limits.box), to: Point = from): void {
    const { box } = this.limits;
    DIRECTIONS.forEach((direction, axis) => {
      const share = (pixel: Point) => (pixel[axis] - box[direction]) / (axis ? box.height : box.width);
      const [[start], extent] = [this.spans.value[direction], this.extent(direction)];
      this.place(direction, extent / by, start + share(from) * extent, share(to));
    });
  }

  /** Says whether `key` was one that pans. */
  panByKey(key: string): boolean {
    const [arrow, { width, height }] = [ARROWS[key], this.limits.box];
    if (!arrow || !this.isZoomed) return false;
    this.move(1, [(arrow[0] * width) / 5, (arrow[1] * height) / 5], [0, 0]);
    return true;
  }

  listenTo(plot: HTMLElement): void {
    // D3 only reads the gestures: each of its transforms is taken as a change from the one before.
    let last = zoomTransform(plot);
    const gestures = zoom<HTMLElement, unknown>()
      .clickDistance(4)
      .touchable(true)
      .wheelDelta((event) => clamp(-event.deltaY * (event.deltaMode ? 0.2 : 0.02), -0.5, 0.5))
      .filter((event) => {
        if (event.type === "wheel") return event.ctrlKey || event.metaKey;
        if (event.target.closest("button, [role=slider]")) return false;
        return event.touches?.length > 1 || (this.isZoomed && !event.button);
      })
      .on("zoom", ({ transform, sourceEvent }: D3ZoomEvent<HTMLElement, unknown>) => {
        const to = pointer(sourceEvent.touches?.[0] ?? sourceEvent, plot);
        this.move(transform.k / last.k, last.apply(transform.invert(to)), to);
        last = transform;
      });
    const panSideways = (event: WheelEvent) => {
      const sideways = event.shiftKey ? event.deltaX || event.deltaY : event.deltaX;
      if (!this.isZoomed || (!event.shiftKey && Math.abs(event.deltaX) <= Math.abs(event.deltaY))) return;
      event.preventDefault();
      this.move(1, this.extent("x") < 1 ? [sideways, 0] : [0, sideways], [0, 0]);
    };
    select(plot).call(gestures).on("dblclick.zoom", null).on("wheel.pan", panSideways, { passive: false });
  }
}
