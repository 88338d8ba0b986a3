// What passes between a figure and its frame. The same picture goes on the screen and on paper.
import type { ComponentChildren } from "preact";
import type { Box } from "../parts/geometry";
import type { Pointer, Target } from "./pointing";
import type { Limits, Spans } from "./viewport";

export interface Sheet {
  width: number;
  height: number;
  onPaper: boolean;
  spans: Spans;
}

/** Pixels behind the marks, for what is too much to draw as shapes. */
export interface Bitmap {
  box: Box;
  /** How many of its pixels go to one of the sheet's. */
  ratio: number;
  /** It may take several tasks, and gives up on `signal`. */
  paint(context: CanvasRenderingContext2D, signal?: AbortSignal): void | Promise<void>;
}

export interface Picture {
  /** SVG. */
  marks: ComponentChildren;
  bitmap?: Bitmap;
  /** HTML to lay over the marks, on screen. */
  controls?: ComponentChildren;
  /** Without them, it does not zoom. */
  limits?: Limits;
  find?(pointer: Pointer): Target | null;
}

export function blankCanvas(width: number, height: number, canvas = document.createElement("canvas")) {
  canvas.width = Math.max(1, Math.round(width));
  canvas.height = Math.max(1, Math.round(height));
  // The pixels are computed in script and read back when saving, so the GPU would only add copies.
  return canvas.getContext("2d", { willReadFrequently: true }) as CanvasRenderingContext2D;
}
