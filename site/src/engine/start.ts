// The engine as other people's pages see it. `site/public/covey.d.ts` declares it.
import type * as Public from "../../public/covey";
import type { Answer, Operation, Request } from "../protocol";
import { engine } from "./client";
import { abortError, EngineError } from "./errors";

/** Calls `onFailure` if the engine cannot start. With no notice on show, nobody else would restart it. */
function watch(onFailure: (error: EngineError) => void, onReady?: () => void): () => void {
  if (engine.status.peek().state === "failed") engine.restart();
  engine.start();
  return engine.status.subscribe((status) => {
    if (status.state === "failed") onFailure(new EngineError(status.message));
    if (status.state === "ready") onReady?.();
  });
}

function call<Name extends Operation>(name: Name, request: Request<Name>, options: Public.Options = {}) {
  const stop = new AbortController();
  let unwatch = () => {};
  return new Promise<Answer<Name>>((resolve, reject) => {
    if (options.signal?.aborted) throw abortError();
    options.signal?.addEventListener("abort", () => stop.abort(), { signal: stop.signal });
    unwatch = watch(reject);
    engine.call(name, request, { signal: stop.signal, onProgress: options.onProgress }).then(resolve, reject);
  }).finally(() => {
    unwatch();
    stop.abort();
  });
}

/** Copied at once, so the caller may reuse its array while the work waits its turn. */
const floats = (values: ArrayLike<number>) => new Float64Array(values);

const api: Public.Engine = {
  async linkage({ data, columns, method, metric }, options) {
    return (await call("arrays.linkage", { data: floats(data), columns, method, metric }, options)).slice();
  },
  async kmeans({ data, columns, k, seed, init, maxSteps }, options) {
    const start = init === undefined || typeof init === "string" ? init : floats(init);
    const request = { data: floats(data), columns, k, seed, init: start, max_steps: maxSteps };
    const fit = await call("arrays.kmeans", request, options);
    // Slices own their buffers, which callers may transfer or wrap.
    return { ...fit, labels: fit.labels.slice(), centroids: fit.centroids.slice() };
  },
  async hdbscan({ data, columns, minClusterSize, minSamples, k, metric }, options) {
    const sizes = { min_cluster_size: minClusterSize, min_samples: minSamples };
    const fit = await call("arrays.hdbscan", { data: floats(data), columns, k, metric, ...sizes }, options);
    return { labels: fit.labels.slice(), linkage: fit.linkage.slice() };
  },
  async umap({ data, columns, neighbours, seed }, options) {
    return (await call("arrays.umap", { data: floats(data), columns, neighbours, seed }, options)).slice();
  },
};

export const start: typeof Public.start = () => {
  let unwatch = () => {};
  return new Promise<Public.Engine>((resolve, reject) => {
    unwatch = watch(reject, () => resolve(api));
  }).finally(() => unwatch());
};
