// The page's one way to the engine. It outlives any worker: calls wait for a start and survive a restart.
import { type ReadonlySignal, signal } from "@preact/signals";
import type { Answer, Operation, Request } from "../protocol";
import { abortError, EngineError, Interruption, Refusal } from "./errors";
import { connectServer, hasConsent, hasLocalEngine, keepConsent } from "./server";
import { type Cause, type Connect, Connection, StartError } from "./transport";
import { decode } from "./wire";
import { connectWorker, ENDED } from "./worker";

export { isAbort } from "./errors";

export interface Progress {
  stage: string;
  fraction: number;
}

export interface CallOptions<Partial = never> {
  signal?: AbortSignal;
  onProgress?(progress: Progress): void;
  onPartial?(partial: Partial): void;
  /** Runs only while no other work waits. */
  background?: boolean;
}

export type Status =
  | { state: "idle" }
  /** `fraction` is of the download. At 1, Python is starting. `stopped` is why the last engine ended. */
  | { state: "loading"; fraction: number; stopped?: string }
  | { state: "ready" }
  /** Work is waiting, and the engine has long been silent. It may yet answer. */
  | { state: "stalled" }
  /** Calls wait until `restart` or, where `localServer` is true, `useLocalServer` succeeds. */
  | { state: "failed"; cause: Cause; message: string; localServer: boolean };

type Reply = { id: string } & (
  | ({ kind: "progress" } & Progress)
  | { kind: "partial" | "answer"; value: never }
  | { kind: "error"; message: string; traceback?: string }
  | { kind: "need"; files?: string[]; package?: string }
  | { kind: "cancelled" | "exhausted" }
);

interface Call extends CallOptions {
  message: { id: string; name: string; request: object; background?: boolean };
  resolve(answer: never): void;
  reject(error: unknown): void;
  /** The keys of the files that the engine asked for. */
  resend: string[];
  crashes: number;
}

const STALLED_MS = 30_000;
/** An engine that ignores a cancellation for this long is stuck in work that nobody wants. */
const CANCEL_MS = 5_000;
const OUT_OF_MEMORY = "it ran out of memory";

const status = signal<Status>({ state: "idle" });
const calls = new Map<string, Call>();
const idPrefix = Math.random().toString(36).slice(2);
let callCount = 0;
let connect = hasConsent() ? connectServer : connectWorker;
let lifetime: AbortController | undefined;
let connection: Connection | undefined;
let stallTimer: number | undefined;
let cancelTimer: number | undefined;

function stop() {
  lifetime?.abort();
  lifetime = connection = undefined;
  clearTimeout(stallTimer);
  clearTimeout(cancelTimer);
  stallTimer = cancelTimer = undefined;
  status.value = { state: "idle" };
}

const restart = () => launch();

async function launch(stopped?: string): Promise<void> {
  stop();
  lifetime = new AbortController();
  const { signal } = lifetime;
  status.value = { state: "loading", fraction: 0, stopped };
  try {
    const transport = await connect({
      signal,
      onLoading: (fraction) => signal.aborted || loading(fraction),
      onMessage: (message) => signal.aborted || receive(decode<Reply>(message)),
      onCrash: (reason) => signal.aborted || crashed(reason),
    });
    if (signal.aborted) return;
    connection = new Connection(transport);
    heard();
    for (const call of calls.values()) send(call);
  } catch (error) {
    const { cause, message } =
      error instanceof StartError ? error : new StartError("crash", `Python could not start (${error}).`);
    const localServer = !signal.aborted && cause !== "download" && (await hasLocalEngine());
    if (signal.aborted) return;
    stop();
    status.value = { state: "failed", cause, message, localServer };
  }
}

function loading(fraction: number) {
  const now = status.peek();
  if (now.state === "loading") status.value = { ...now, fraction };
  if (fraction === 1) expectReply();
}

function expectReply() {
  stallTimer ??= window.setTimeout(() => {
    stallTimer = undefined;
    if (calls.size || !connection) status.value = { state: "stalled" };
  }, STALLED_MS);
}

function heard() {
  clearTimeout(stallTimer);
  clearTimeout(cancelTimer);
  stallTimer = cancelTimer = undefined;
  if (status.peek().state !== "ready") status.value = { state: "ready" };
  if (calls.size) expectReply();
}

function send(call: Call) {
  expectReply();
  connection?.send(call.message, call.resend).catch((error) => {
    const unreadable = "The file could not be read: it has changed or moved, or is too large. Open it again.";
    call.reject(error instanceof DOMException ? new EngineError(unreadable) : error);
  });
}

function receive(reply: Reply) {
  const call = calls.get(reply.id);
  if (reply.kind === "answer") call?.resolve(reply.value);
  if (reply.kind === "error") {
    if (reply.traceback) console.error(reply.traceback);
    call?.reject(new Refusal(reply.message));
  }
  heard();
  if (!call) return;
  if (reply.kind === "progress") call.onProgress?.({ stage: reply.stage, fraction: reply.fraction });
  if (reply.kind === "partial") call.onPartial?.(reply.value);
  if (reply.kind === "exhausted") crashed(OUT_OF_MEMORY, call);
  if (reply.kind === "need") supply(call, reply.files ?? [], reply.package);
}

async function supply(call: Call, files: string[], packageName?: string) {
  const asker = connection;
  call.resend.push(...files);
  try {
    if (packageName) await asker?.install(packageName);
    if (connection === asker && calls.has(call.message.id)) send(call);
  } catch (error) {
    if (connection === asker) call.reject(new Interruption((error as Error).message));
  }
}

function remedyFor(reason: string): string {
  if (connect === connectServer && reason !== OUT_OF_MEMORY)
    return "Start covey serve again, on the same port";
  if ([OUT_OF_MEMORY, ENDED].includes(reason)) return "Use fewer rows or columns, or the covey command";
  if (connect !== connectWorker) return "Try again";
  // Python itself raises errors. What brings the worker down is a compiled reader, on bad bytes.
  return "The file may be damaged: get it again, or save it as CSV";
}

/** The work that was running gets one more try, in a fresh engine with all its memory free. */
function crashed(reason: string, culprit?: Call) {
  const waiting = [...calls.values()];
  const running = culprit ?? waiting.find((call) => !call.background) ?? waiting[0];
  if (running && ++running.crashes > 1) {
    running.reject(
      new Interruption(
        `The engine stopped: ${reason}. Your data and choices are kept. ${remedyFor(reason)}.`,
      ),
    );
  }
  if (calls.size) launch(reason);
  else stop();
}

function cancel({ message: { id }, reject }: Call) {
  reject(abortError());
  if (!connection) return;
  const asked = connection;
  asked.send({ id, cancel: true }).then(() => {
    if (connection === asked) cancelTimer ??= window.setTimeout(restart, CANCEL_MS);
  });
}

function call<Name extends Operation>(
  name: Name,
  request: Request<Name>,
  options: CallOptions<Answer<Name>> = {},
): Promise<Answer<Name>> {
  if (options.signal?.aborted) return Promise.reject(abortError());
  return new Promise((resolve, reject) => {
    const id = `${idPrefix}-${++callCount}`;
    const onAbort = () => cancel(made);
    const settle =
      <T>(then: (outcome: T) => void) =>
      (outcome: T) => {
        calls.delete(id);
        options.signal?.removeEventListener("abort", onAbort);
        then(outcome);
      };
    const made: Call = {
      ...options,
      message: { id, name, request, background: options.background },
      resolve: settle(resolve),
      reject: settle(reject),
      resend: [],
      crashes: 0,
    };
    calls.set(id, made);
    options.signal?.addEventListener("abort", onAbort);
    if (connection) send(made);
    else start();
  });
}

/** The latest partial answer, then the whole one; or why there is none. */
export interface Outcome<T> {
  answer?: T;
  partial?: boolean;
  error?: string;
}

export type Load<T> = (options: CallOptions<unknown>) => Promise<T>;

/** Shows each outcome of `load`, until the function that this returns cancels it. */
export function follow<T>(load: Load<T>, show?: (outcome: Outcome<T>) => void) {
  const stop = new AbortController();
  const report = (outcome: Outcome<T>) => stop.signal.aborted || show?.(outcome);
  load({ signal: stop.signal, onPartial: (answer) => report({ answer: answer as T, partial: true }) }).then(
    (answer) => report({ answer }),
    (error) => report({ error: error.message }),
  );
  return () => stop.abort();
}

/** Begins to load Python, ahead of the first call. */
function start() {
  if (status.peek().state === "idle") restart();
}

/** Sends the waiting work, and all later work, to another engine. */
function use(transport: Connect) {
  connect = transport;
  restart();
}

addEventListener("online", () => {
  const now = status.peek();
  if (now.state === "failed" && now.cause === "download") restart();
});

export const engine = {
  status: status as ReadonlySignal<Status>,
  call,
  start,
  restart,
  onLocalServer: () => connect === connectServer,
  use,
  /** Sends this and all later work, with the user's data, to the local server. Call it only after a yes. */
  useLocalServer() {
    keepConsent();
    use(connectServer);
  },
};
