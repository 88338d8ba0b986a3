// Runs in the worker, and starts Python from bytes that the page downloaded. PyScript is given this
// module in place of Pyodide's own, which is why it exports `loadPyodide` and `version`.
import { unzipSync } from "fflate";
import type * as Pyodide from "pyodide";
import { info } from "pyodide/pyodide-lock.json";

export { version } from "pyodide/package.json";

/** The page's first message. The second is the interpreter and its library, and the third the packages. */
export interface Orders {
  scripts: string[];
  /** The packages that the page can supply later. */
  onDemand: string[];
}

/** What the worker says besides the engine's replies. */
export type Notice =
  | { kind: "hello"; port: MessagePort }
  | { kind: "alive"; lock: string }
  | { kind: "ready" }
  | { kind: "failed"; stage: "scripts" | "python"; reason: string }
  | { kind: "crashed"; reason: string };

type Factory = Pyodide.PyodideConfig["createPyodideModule"];

const tell = (notice: Notice, transfer: Transferable[] = []) => postMessage(notice, { transfer });
const coveyCrashed = (reason: string) => tell({ kind: "crashed", reason });

// PyScript opens IndexedDB, for a cache of packages that Covey does not use, and dies where that is denied.
function succeed(result: unknown) {
  const request: { onsuccess?(event: object): void } = {};
  queueMicrotask(() => request.onsuccess?.({ target: { result } }));
  return request;
}
const emptyStore = { getAllKeys: () => succeed([]) };
const emptyDatabase = { transaction: () => ({ objectStore: () => emptyStore }), close() {} };
Object.defineProperty(globalThis, "indexedDB", { value: { open: () => succeed(emptyDatabase) } });

/** A lock is released when its holder ends, which is the only sign of a worker that was killed. */
function holdLock() {
  const lock = `covey-${Math.random()}`;
  const hold = () => new Promise(() => tell({ kind: "alive", lock }));
  navigator.locks?.request(lock, hold).catch(() => {});
}

export async function loadPyodide(): Promise<Pyodide.PyodideAPI> {
  const { port1, port2 } = new MessageChannel();
  const waiting: ((data: never) => void)[] = [];
  const next = <T>() => new Promise<T>((resolve) => waiting.push(resolve));
  const [orders, binaries, packages] = [next<Orders>(), next<ArrayBuffer[]>(), next<ArrayBuffer[]>()];
  port1.onmessage = ({ data }) => waiting.shift()?.(data as never);
  let stage: "scripts" | "python" = "scripts";
  try {
    tell({ kind: "hello", port: port2 }, [port2]);
    const { scripts, onDemand } = await orders;
    const [loader, interpreter] = await Promise.all(scripts.map((url) => import(/* @vite-ignore */ url)));
    stage = "python";
    const pyodide = await startPython(loader, interpreter.default, await binaries);
    const coveyInstall = (archive: ArrayBuffer) => install(pyodide, archive);
    (await packages).splice(0).forEach(coveyInstall);
    Object.assign(globalThis, { coveyPackages: onDemand, coveyInstall, coveyCrashed });
    holdLock();
    return pyodide;
  } catch (error) {
    tell({ kind: "failed", stage, reason: String(error) });
    // The page now ends this worker. Rejecting would only add PyScript's report to the console.
    return new Promise(() => {});
  }
}

function install(pyodide: Pyodide.PyodideAPI, archive: ArrayBuffer) {
  const { FS } = pyodide;
  const [folder] = pyodide.pyimport("site").getsitepackages();
  for (const [name, content] of Object.entries(unzipSync(new Uint8Array(archive)))) {
    const path = `${folder}/${name}`;
    FS.mkdirTree(path.slice(0, path.lastIndexOf("/")));
    FS.writeFile(path, content, { canOwn: true } as object);
  }
  // Not `invalidate_caches`, which would read the standard library's index again.
  pyodide.pyimport("sys").path_importer_cache.pop(folder, 0);
}

async function startPython(loader: typeof Pyodide, createPyodideModule: Factory, binaries: ArrayBuffer[]) {
  // Pyodide only warns, and then waits for ever, if WebAssembly is forbidden.
  await WebAssembly.compile(Uint8Array.of(0, 97, 115, 109, 1, 0, 0, 0));
  const wasm = new Response(binaries.shift(), { headers: { "Content-Type": "application/wasm" } });
  const stdlib = new Response(binaries.shift());
  // These two are all that Pyodide asks for, and nothing in this worker has any use for the network.
  globalThis.fetch = async (url) => (String(url).endsWith(".wasm") ? wasm : stdlib);
  const pyodide = await loader.loadPyodide({
    indexURL: "covey://runtime/",
    lockFileContents: { info, packages: {} } as Pyodide.Lockfile,
    createPyodideModule,
  });
  // biome-ignore lint/suspicious/noExplicitAny: Pyodide has no public hook for its own death.
  (pyodide as any)._api.on_fatal = (error: unknown) => coveyCrashed(String(error));
  return pyodide;
}

/** The whole of a worker that does without PyScript. */
export async function runPlain() {
  const pyodide = await loadPyodide();
  try {
    pyodide.pyimport("plain_worker");
    tell({ kind: "ready" });
  } catch (error) {
    tell({ kind: "failed", stage: "python", reason: String(error) });
  }
}
