// The files that make up Python, and their download.
import { fetchAsset, isSingleFile, siteUrl } from "./assets";
import { StartError } from "./transport";

/** Gzipped, under a name that no server gives a special type or encoding. */
interface Archive {
  path: string;
  bytes: number;
}

/** Written by `site/build/runtime.py`. Every path holds a hash of the content. */
declare const RUNTIME: {
  scripts: Record<"pyscript" | "glue" | "boot" | "loader" | "interpreter", string>;
  wasm: Archive;
  stdlib: Archive;
  packages: Archive[];
  on_demand: Record<string, Archive>;
  /** The same, but too large to be in the offline copy before it is used. */
  on_use: Record<string, Archive>;
};

const runtime = RUNTIME;
const STALL_MS = 30_000;
const PROGRESS_MS = 200;

export const scriptUrl = (name: keyof typeof runtime.scripts) => siteUrl(runtime.scripts[name]);

/** Gives up only when nothing at all arrives for a long while, so a slow line is not cut off. */
async function download(archives: Archive[], signal: AbortSignal, onBytes?: (count: number) => void) {
  signal.throwIfAborted();
  const stop = new AbortController();
  signal.addEventListener("abort", () => stop.abort(), { signal: stop.signal });
  let stall = setTimeout(() => stop.abort(), STALL_MS);

  // Unpacked here as it arrives, since the page is idle and the worker has Python to start.
  async function one({ path }: Archive): Promise<ArrayBuffer> {
    const lost = new StartError("download", "The download of Python was cut off. Check the connection.");
    const response = await fetchAsset(path, stop.signal).catch((error) => {
      throw stop.signal.aborted ? lost : new StartError("download", error.message);
    });
    const reader = (response.body as ReadableStream<Uint8Array<ArrayBuffer>>).getReader();
    let fault = new StartError("download", `The site sent something else in place of ${path}.`);
    const counted = new ReadableStream<Uint8Array<ArrayBuffer>>({
      async pull(stream) {
        const { value } = await reader.read().catch(() => {
          fault = lost;
          throw lost;
        });
        if (!value) return stream.close();
        clearTimeout(stall);
        stall = setTimeout(() => stop.abort(), STALL_MS);
        onBytes?.(value.length);
        // Drawing the page and starting the worker come first.
        await globalThis.scheduler?.postTask(() => {}, { priority: "background" });
        stream.enqueue(value);
      },
    });
    const unpacked = new Response(counted.pipeThrough(new DecompressionStream("gzip")));
    return unpacked.arrayBuffer().catch(() => Promise.reject(fault));
  }

  try {
    return await Promise.all(archives.map(one));
  } finally {
    clearTimeout(stall);
    stop.abort();
  }
}

/** The packages that are fetched when Python first imports them. */
export const ON_DEMAND = Object.keys({ ...runtime.on_demand, ...runtime.on_use });

/** The interpreter comes first, so that it can start while the packages are still on their way. */
export function downloadRuntime(signal: AbortSignal, onProgress: (fraction: number) => void) {
  const first = [runtime.wasm, runtime.stdlib];
  const total = [...first, ...runtime.packages].reduce((sum, { bytes }) => sum + bytes, 0);
  let received = 0;
  let due = 0;
  function count(bytes: number) {
    received += bytes;
    if (received < total && performance.now() < due) return;
    due = performance.now() + PROGRESS_MS;
    onProgress(Math.min(1, received / total));
  }
  const interpreter = download(first, signal, count);
  return { interpreter, packages: interpreter.then(() => download(runtime.packages, signal, count)) };
}

export type Downloads = ReturnType<typeof downloadRuntime>;

export async function downloadPackage(name: string, signal: AbortSignal): Promise<ArrayBuffer> {
  if (name in runtime.on_demand) return (await download([runtime.on_demand[name]], signal))[0];
  const archive = runtime.on_use[name];
  const url = siteUrl(archive.path);
  const store = await offlineStore(name).catch(() => undefined);
  const kept = await store?.match(url).catch(() => undefined);
  if (kept) return kept.arrayBuffer();
  const [content] = await download([archive], signal);
  if (store) await keepOnly(store, url, content).catch(() => {});
  return content;
}

/** As with the rest of the offline copy, a frame stores nothing. */
async function offlineStore(name: string) {
  return isSingleFile || window.top !== window ? undefined : caches.open(`${name} ${siteUrl("")}`);
}

async function keepOnly(store: Cache, url: string, content: ArrayBuffer) {
  for (const older of await store.keys()) await store.delete(older);
  await store.put(url, new Response(content));
}
