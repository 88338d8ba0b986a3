/** A running engine, wherever it is. Messages are as `covey/engine/engine.py` describes them. */
export interface Transport {
  send(message: ArrayBuffer): void;
  /** Supplies a Python package that the engine said it needs. */
  install(name: string): Promise<void>;
}

export interface Listener {
  /** Aborted when the transport is no longer wanted. */
  signal: AbortSignal;
  onLoading(fraction: number): void;
  onMessage(message: ArrayBuffer): void;
  /** The engine is gone. `reason` completes "The engine stopped: ...". */
  onCrash(reason: string): void;
}

export type Connect = (listener: Listener) => Promise<Transport>;

/**
 * - `unsupported`: the browser has no workers or no WebAssembly.
 * - `blocked`: the page's Content-Security-Policy or sandbox forbids the worker.
 * - `download`: a file of the runtime did not arrive whole.
 * - `crash`: anything else.
 */
export type Cause = "unsupported" | "blocked" | "download" | "crash";

/** Why the engine could not start, in words for the user. */
export class StartError extends Error {
  constructor(
    override readonly cause: Cause,
    message: string,
  ) {
    super(message);
  }
}
