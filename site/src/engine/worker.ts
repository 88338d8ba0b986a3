// The engine in a web worker: PyScript's where it can start, and a plain one around the same Python elsewhere.
import { isSingleFile } from "./assets";
import type { Notice, Orders } from "./boot";
import { type Downloads, downloadPackage, downloadRuntime, ON_DEMAND, scriptUrl } from "./runtime";
import { type Connect, type Listener, StartError } from "./transport";

interface PyScript {
  PyWorker(url: string, options: object): Promise<Worker>;
  hooks: { main: { onWorker: Set<(interpreter: unknown, worker: Worker) => void> } };
}

/** Makes a worker, shows it to `attend` at once, and calls `ready` when it takes messages. */
type Spawn = (attend: (worker: Worker) => void, ready: () => void) => Promise<void>;

/** PyScript says nothing when it cannot start. This long after the download, it is given up. */
const PYSCRIPT_PATIENCE_MS = 20_000;

// PyScript hangs in an opaque origin, needs `crypto.randomUUID`, and shares its state with a host's own copy.
let usePyScript = !isSingleFile && origin !== "null" && isSecureContext && !customElements.get("py-script");

const spawnPyScript: Spawn = async (attend, ready) => {
  const { PyWorker, hooks }: PyScript = await import(/* @vite-ignore */ scriptUrl("pyscript"));
  await customElements.whenDefined("py-script");
  hooks.main.onWorker.clear();
  hooks.main.onWorker.add((_, worker) => attend(worker));
  await PyWorker(scriptUrl("glue"), { version: scriptUrl("boot"), config: { sync_main_only: true } });
  ready();
};

const spawnPlain: Spawn = async (attend) => {
  const failed = `(error) => postMessage({ kind: "failed", stage: "scripts", reason: String(error) })`;
  const code = `import(${JSON.stringify(scriptUrl("boot"))}).then((boot) => boot.runPlain(), ${failed})`;
  const url =
    isSingleFile || origin === "null"
      ? `data:text/javascript,${encodeURIComponent(code)}`
      : URL.createObjectURL(new Blob([code], { type: "text/javascript" }));
  attend(new Worker(url, { type: "module" }));
};

export const ENDED = "the browser ended it";

const blocked = () =>
  new StartError("blocked", "This page's security policy does not let Covey start its Python worker.");

function failure({ stage, reason }: Extract<Notice, { kind: "failed" }>): StartError {
  if (/Content.Security.Policy|CSP/.test(reason)) return blocked();
  if (stage === "python") return new StartError("crash", `Python could not start (${reason.slice(-300)}).`);
  return new StartError(
    "download",
    "A script in the site's runtime folder did not load. Check the connection, and that the site has " +
      "all its files and serves .js as JavaScript.",
  );
}

function start(spawn: Spawn, files: Downloads, listener: Listener): Promise<Worker> {
  return new Promise((resolve, reject) => {
    let worker: Worker | undefined;
    let phase: "spawning" | "booting" | "running" | "ended" = "spawning";
    function end(error: unknown) {
      phase = "ended";
      worker?.terminate();
      reject(error);
    }
    function crashed(reason: string) {
      if (phase === "running") listener.onCrash(reason);
    }
    function ready() {
      if (phase === "ended") return;
      phase = "running";
      resolve(worker as Worker);
    }
    async function supply(port: MessagePort) {
      const orders: Orders = {
        scripts: [scriptUrl("loader"), scriptUrl("interpreter")],
        onDemand: ON_DEMAND,
      };
      port.postMessage(orders);
      for (const arriving of [files.interpreter, files.packages]) {
        const buffers = await arriving;
        if (phase !== "ended") port.postMessage(buffers, buffers);
      }
    }
    function hear(notice: Notice) {
      if (notice.kind === "hello") {
        phase = "booting";
        supply(notice.port).catch(end);
      } else if (notice.kind === "alive") {
        navigator.locks.request(notice.lock, () => crashed(ENDED)).catch(() => {});
      } else if (notice.kind === "ready") ready();
      else if (notice.kind === "failed") end(failure(notice));
      else if (notice.kind === "crashed") crashed(notice.reason);
    }
    function attend(spawned: Worker) {
      worker = spawned;
      if (phase === "ended") return worker.terminate();
      worker.addEventListener("message", ({ data }) =>
        data instanceof ArrayBuffer ? listener.onMessage(data) : hear(data),
      );
      // A worker that a policy forbids fails with a bare event, before any of its code has run.
      worker.addEventListener("error", (event) =>
        phase === "running" ? crashed(event.message) : end(blocked()),
      );
    }
    listener.signal.addEventListener("abort", () => end(listener.signal.reason));
    spawn(attend, ready).catch((error) => end(error?.name === "SecurityError" ? blocked() : error));
    files.packages.then(() => {
      if (spawn === spawnPyScript) setTimeout(() => phase === "spawning" && end(null), PYSCRIPT_PATIENCE_MS);
    }, end);
  });
}

export const connectWorker: Connect = async (listener) => {
  const absent = [typeof Worker !== "function" && "web workers", !globalThis.WebAssembly && "WebAssembly"];
  if (absent.some(Boolean)) {
    const names = absent.filter(Boolean).join(" and ");
    throw new StartError("unsupported", `Covey needs ${names}, which this browser lacks or has turned off.`);
  }
  const download = () => downloadRuntime(listener.signal, listener.onLoading);
  const files = download();
  const worker = await start(usePyScript ? spawnPyScript : spawnPlain, files, listener).catch(
    async (error) => {
      if (!usePyScript || listener.signal.aborted) throw error;
      await files.packages;
      const handedOver = (await files.interpreter)[0].byteLength === 0;
      usePyScript = false;
      return start(spawnPlain, handedOver ? download() : files, listener);
    },
  );
  return {
    send: (message) => worker.postMessage(message, [message]),
    install: async (name) => worker.postMessage({ archive: await downloadPackage(name, listener.signal) }),
  };
};
