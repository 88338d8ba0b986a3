// The files that make up Python, and their download.
import { fetchAsset, siteUrl } from "./assets";
import type { BootMessage } from "./boot";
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
};

const runtime = RUNTIME;
const STALL_MS = 30_000;

export const scriptUrl = (name: keyof typeof runtime.scripts) => siteUrl(runtime.scripts[name]);

/** Gives up only when nothing at all arrives for a long while, so a slow line is not cut off. */
async function download(archives: Archive[], signal: AbortSignal, onProgress?: (fraction: number) => void) {
  const total = archives.reduce((sum, { bytes }) => sum + bytes, 0);
  const stop = new AbortController();
  signal.addEventListener("abort", () => stop.abort(), { signal: stop.signal });
  let received = 0;
  let stall = setTimeout(() => stop.abort(), STALL_MS);

  async function one({ path, bytes }: Archive): Promise<ArrayBuffer> {
    const lost = new StartError("download", "The download of Python was cut off. Check the connection.");
    const response = await fetchAsset(path, stop.signal).catch((error) => {
      throw stop.signal.aborted ? lost : new StartError("download", error.message);
    });
    const reader = (response.body as ReadableStream<Uint8Array>).getReader();
    const content = new Uint8Array(bytes);
    let length = 0;
    for (;;) {
      const { value } = await reader.read().catch(() => Promise.reject(lost));
      if (!value) break;
      if (length + value.length <= bytes) content.set(value, length);
      length += value.length;
      received += value.length;
      clearTimeout(stall);
      stall = setTimeout(() => stop.abort(), STALL_MS);
      onProgress?.(Math.min(1, received / total));
    }
    if (length === bytes) return content.buffer;
    throw new StartError("download", `The site sent something else in place of ${path}.`);
  }

  try {
    return await Promise.all(archives.map(one));
  } finally {
    clearTimeout(stall);
    stop.abort();
  }
}

export async function downloadRuntime(
  signal: AbortSignal,
  onProgress: (fraction: number) => void,
): Promise<BootMessage> {
  const archives = [runtime.wasm, runtime.stdlib, ...runtime.packages];
  const [wasm, stdlib, ...packages] = await download(archives, signal, onProgress);
  return { wasm, stdlib, packages, onDemand: Object.keys(runtime.on_demand) };
}

export async function downloadPackage(name: string, signal: AbortSignal): Promise<ArrayBuffer> {
  return (await download([runtime.on_demand[name]], signal))[0];
}
