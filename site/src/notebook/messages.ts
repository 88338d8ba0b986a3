// What passes between the widget and the page in its frame, apart from the engine's own messages.
import type { Display, Recipe } from "../protocol";

/** The widget's state, as `covey/notebook/widget.py` has it. */
export interface State {
  choices: { recipe: Recipe; display: Display; names: string[] };
  /** A flag for each point, or empty. */
  selected: Uint8Array;
}

/** Sent with two ports: one to the kernel, and one for each `Report` and for each `State` that another view sets. */
export interface Opening extends State {
  /** Stands for the table, which stays in the kernel. */
  file: { name: string; content: string };
}

export type Report = { state: State } | { height: number };
