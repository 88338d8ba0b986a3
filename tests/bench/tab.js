// The page's side of the peer table: Covey's engine and the JavaScript peers, each behind one timer.
import { HierarchicalClustering } from "../../site/node_modules/@saehrimnir/druidjs/dist/druid.js";
import { autoType, csvParse } from "../../site/node_modules/d3/dist/d3.mjs";
import { kmeans } from "../../site/node_modules/ml-kmeans/lib/index.js";
import { decode, encode } from "../../site/src/engine/wire";

let engine;
let worker;
let input;
let answer;
let subject;
let runs = 0;

export async function start(url) {
  const { postMessage } = Worker.prototype;
  Worker.prototype.postMessage = function (...parts) {
    worker = this;
    postMessage.apply(this, parts);
  };
  engine = await (await import(/* @vite-ignore */ url)).start();
}

export async function load(url, columns) {
  const bytes = await (await fetch(url, { cache: "no-store" })).arrayBuffer();
  input = { bytes, columns };
}

const numbers = () => new Float64Array(input.bytes);
function rows() {
  const [data, { columns }] = [numbers(), input];
  return Array.from({ length: data.length / columns }, (_, i) => [
    ...data.subarray(i * columns, (i + 1) * columns),
  ]);
}

/** `start()` does not offer the reader, so this asks its worker as the workbench would. */
export function ask(name, request, { signal, onProgress } = {}) {
  const id = `bench-${Math.random()}`;
  return new Promise((resolve, reject) => {
    worker.addEventListener("message", function hear({ data }) {
      const reply = data instanceof ArrayBuffer ? decode(data) : {};
      if (reply.id === id && reply.kind === "progress") onProgress?.();
      if (reply.id !== id || ["progress", "partial"].includes(reply.kind)) return;
      worker.removeEventListener("message", hear);
      if (reply.kind === "answer") resolve(reply.value);
      else reject(new Error(JSON.stringify(reply)));
    });
    const post = (content) =>
      encode(content, () => true).then((message) => worker.postMessage(message, [message]));
    post({ id, name, request });
    signal?.addEventListener("abort", () => post({ id, cancel: true }).then(reject));
  });
}

/** Each job does its untimed set-up, and gives the work to time and a way to flatten its answer. */
const JOBS = {
  linkage(request, options) {
    const whole = { ...request, data: numbers(), columns: input.columns };
    return [() => engine.linkage(whole, options), (tree) => tree];
  },
  kmeans({ steps, k }, options) {
    const [data, { columns }] = [numbers(), input];
    const lloyd = steps && { init: data.slice(0, k * columns), maxSteps: steps };
    return [() => engine.kmeans({ data, columns, k, ...lloyd }, options), (fit) => fit.centroids];
  },
  hdbscan(request, options) {
    const whole = { ...request, data: numbers(), columns: input.columns };
    return [() => engine.hdbscan(whole, options), (fit) => fit.labels];
  },
  umap(request, options) {
    const whole = { ...request, data: numbers(), columns: input.columns };
    return [() => engine.umap(whole, options), (points) => points];
  },
  "embedding-atlas"({ seed }) {
    const [data, { columns }] = [Float32Array.from(numbers()), input];
    async function embed() {
      const { createUMAP } = await import(
        /* @vite-ignore */ `${new URL("embedding-atlas/umap.js", location)}`
      );
      const map = await createUMAP(data.length / columns, columns, 2, data, { nNeighbors: 15, seed });
      await map.run();
      return map.embedding;
    }
    return [embed, (points) => points];
  },
  auto(_, options) {
    // A new seed, so that nothing comes from the engine's cache.
    subject = { data: { file: new File([input.bytes], "table.csv") }, recipe: { seed: runs++ } };
    return [
      () => ask("results.analyse", subject, options),
      (analysis) => Array.from(analysis.labels, Number),
    ];
  },
  verdict(_, options) {
    const [analyse] = JOBS.auto(_, options);
    return [() => analyse().then(() => ask("assess.verdict", subject, options)), () => []];
  },
  /** Another question about the last of Auto's results. */
  next({ operation, ...request }, options) {
    return [() => ask(operation, { ...subject, ...request }, options), () => []];
  },
  csv() {
    const subject = { data: { file: new File([input.bytes], "table.csv") }, recipe: {} };
    async function cells({ table }) {
      const span = { rows: [table.row_count - 100, table.row_count], columns: [0, table.columns.length] };
      return [table.row_count, ...(await ask("tables.cells", { ...subject, ...span })).texts.flat()];
    }
    return [() => ask("tables.preview", subject), cells];
  },
  druidjs({ method }) {
    const points = rows();
    function heights({ root }) {
      const merges = [root];
      for (const { left, right } of merges) merges.push(...[left, right].filter((child) => !child.isLeaf));
      return merges.map((merge) => merge.dist);
    }
    return [() => new HierarchicalClustering(points, { linkage: method }), heights];
  },
  "ml-kmeans"({ steps, k }) {
    const points = rows();
    const options = { initialization: points.slice(0, k), maxIterations: steps, tolerance: 0 };
    return [() => kmeans(points, k, options), (fit) => fit.centroids.flat()];
  },
  "d3.csvParse"() {
    const file = new File([input.bytes], "table.csv");
    const cells = (table) => table.columns.flatMap((name) => table.slice(-100).map((row) => row[name]));
    return [async () => csvParse(await file.text(), autoType), (table) => [table.length, ...cells(table)]];
  },
};

let pending;
let reports;

export function prepare(name, request) {
  pending = JOBS[name](request, { onProgress: () => reports.push(performance.now()) });
}

/** The seconds taken, and the longest of them with no report of progress. */
export async function run() {
  reports = [performance.now()];
  answer = await pending[0]();
  reports.push(performance.now());
  const silence = Math.max(...reports.slice(1).map((time, i) => time - reports[i]));
  return [(reports.at(-1) - reports[0]) / 1000, silence / 1000];
}

export async function result() {
  const flat = Float64Array.from(await pending[1](answer));
  const reader = new FileReader();
  reader.readAsDataURL(new Blob([flat]));
  await new Promise((resolve) => reader.addEventListener("load", resolve));
  return reader.result.split(",")[1];
}

/** Cancels a job after `delay` seconds. Gives the seconds until the engine has answered another. */
export async function cancel(name, request, delay) {
  const stop = new AbortController();
  const work = JOBS[name](request, { signal: stop.signal })[0]().catch(() => {});
  await new Promise((resolve) => setTimeout(resolve, delay * 1000));
  const asked = performance.now();
  stop.abort();
  await Promise.all([work, engine.linkage({ data: [0, 1], columns: 1 })]);
  return (performance.now() - asked) / 1000;
}
