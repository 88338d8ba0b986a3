import { encode, fileKey } from "./wire";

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

/** One engine from its start to its end, and what it has been sent. */
export class Connection {
  private readonly uploaded = new Set<string>();
  private readonly installs = new Map<string, Promise<void>>();
  /** Reading a file takes time, and no message may overtake the one that carries it. */
  private queue: Promise<unknown> = Promise.resolve();

  constructor(private readonly transport: Transport) {}

  /** Files go with the first message that names them, and again whenever their keys are in `resend`. */
  send(message: object, resend: readonly string[] = []): Promise<void> {
    const sent = this.queue.then(async () => {
      for (const key of resend) this.uploaded.delete(key);
      const attach = (file: File) => !this.uploaded.has(fileKey(file)) && !!this.uploaded.add(fileKey(file));
      this.transport.send(await encode(message, attach));
    });
    this.queue = sent.catch(() => {});
    return sent;
  }

  install(name: string): Promise<void> {
    const install = this.installs.get(name) ?? this.transport.install(name);
    this.installs.set(name, install);
    install.catch(() => this.installs.delete(name));
    return install;
  }
}
