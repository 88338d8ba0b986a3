// The engine in a notebook's kernel. It works in short turns, each of which the page asks for.
import type { Connect } from "./transport";

/** What `covey/notebook/widget.py` sends: the engine's replies in `buffers`, or the end of a turn. */
export interface FromKernel {
  content: { turn?: string; busy?: boolean; interrupted?: boolean };
  buffers: ArrayBuffer[];
}

export interface ToKernel {
  content: { turn: string };
  buffers: ArrayBuffer[];
}

export const connectKernel =
  (port: MessagePort): Connect =>
  async ({ signal, onMessage, onCrash }) => {
    const waiting: ArrayBuffer[] = [];
    /** The turn that is under way. Every view of a widget hears of all the others' too. */
    let turn: string | undefined;

    function askForTurn() {
      turn = Math.random().toString(36);
      const message: ToKernel = { content: { turn }, buffers: waiting.splice(0) };
      port.postMessage(message, message.buffers);
    }

    function hear({ data: { content, buffers } }: MessageEvent<FromKernel>) {
      for (const buffer of buffers) onMessage(buffer);
      if (!turn || content.turn !== turn) return;
      turn = undefined;
      if (content.interrupted) onCrash("the kernel was interrupted");
      else if (content.busy || waiting.length) askForTurn();
    }

    port.addEventListener("message", hear, { signal });
    port.start();
    return {
      send(message) {
        waiting.push(message);
        if (!turn) askForTurn();
      },
      install: (name) => Promise.reject(new Error(`The kernel lacks the Python package ${name}.`)),
    };
  };
