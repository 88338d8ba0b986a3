// Turns a request for a figure into the engine's answers. The latest request wins.
import { batch, computed, signal } from "@preact/signals";
import { type CallOptions, engine, isAbort, type Progress } from "../engine/client";
import { firstAnswer } from "../engine/first";
import type { Analysis, Naming, Recipe, Scatter, Subject } from "../protocol";
import { ALGORITHMS, MAIN_ALGORITHMS } from "../protocol";
import { sampleById } from "../sources/samples";
import { layOutAhead } from "../views/tree/layout";
import { type Drawing, FIGURES, type FigureKind, figuresOf } from "./figures";
import type { Display } from "./fragment";
import { placeNames } from "./names";
import { named } from "./registries";
import { same } from "./values";

export interface FigureRequest {
  subject: Subject;
  display: Display;
  /** The sample's id, if the data is one: its first picture then needs no Python. */
  sample?: string;
  /** In a live `Shown`, the names are on the clusters that they belong to. */
  naming: Naming;
}

export interface Shown extends FigureRequest {
  analysis: Analysis;
  drawing: Drawing;
  /** False while this is the answer that the build computed. */
  live: boolean;
}

function figureKind(analysis: Analysis, { figure }: Display): FigureKind {
  const figures = figuresOf(analysis);
  return figures.find((kind) => kind === figure) ?? figures[0];
}

/** What the engine needs to know of a Display. Flips are the view's own business. */
const asked = ({ figure, axes, colour, strips }: Display) => [figure, axes, colour, strips];

async function draw(
  { subject, display }: FigureRequest,
  analysis: Analysis,
  options: CallOptions,
): Promise<Drawing> {
  const kind = figureKind(analysis, display);
  return { kind, ...(await FIGURES[kind].ask(subject, display, options)) } as Drawing;
}

/** The build's answer to this very request, if there is one. */
async function precomputed(request: FigureRequest): Promise<Shown | null> {
  const sample = sampleById(request.sample);
  const { subject, display } = request;
  const algorithm = subject.recipe.algorithm ?? "default";
  if (!sample || !(algorithm === "default" || named(ALGORITHMS.slice(0, MAIN_ALGORITHMS), algorithm)))
    return null;
  const key = `sample/${sample.id}/${algorithm}`;
  const analysis = await firstAnswer<Analysis>(key);
  const fields = Object.keys(subject.recipe) as (keyof Recipe)[];
  if (!fields.every((field) => same(subject.recipe[field], analysis.recipe[field]))) return null;
  const kind = figureKind(analysis, display);
  if (kind === "dendrogram") return { ...request, analysis, drawing: { kind }, live: false };
  if (kind !== "scatter" || display.axes || display.colour !== sample.colour) return null;
  const scatter = await firstAnswer<Scatter>(`${key}/scatter`);
  return { ...request, analysis, drawing: { kind, scatter, notes: scatter.notes }, live: false };
}

export class Session {
  /** The last good result. It stays while newer work runs, and when that fails. */
  readonly shown = signal<Shown | null>(null);
  readonly error = signal<string | null>(null);
  /** Null when nothing is running. */
  readonly progress = signal<Progress | null>(null);
  /** The page's `data-state`. */
  readonly state = computed(() => {
    if (this.error.value || engine.status.value.state === "failed") return "error";
    if (!this.shown.value?.live) return "loading";
    return this.progress.value ? "working" : "ready";
  });
  private running?: AbortController;

  /**
   * Runs `task` in place of whatever was running. Resolves to nothing if it fails, which sets `error`,
   * or is itself replaced.
   */
  async attempt<T>(
    stage: string,
    task: (options: CallOptions & { signal: AbortSignal }) => Promise<T>,
  ): Promise<T | undefined> {
    this.running?.abort();
    this.running = new AbortController();
    const { signal } = this.running;
    batch(() => {
      this.error.value = null;
      this.progress.value = { stage, fraction: 0 };
    });
    const onProgress = (progress: Progress) => {
      if (!signal.aborted) this.progress.value = progress;
    };
    try {
      const answer = await task({ signal, onProgress });
      return signal.aborted ? undefined : answer;
    } catch (error) {
      if (!signal.aborted && !isAbort(error)) this.fail((error as Error).message);
    }
  }

  /** Resolves to the live result, once it is in `shown`. */
  show(request: FigureRequest): Promise<Shown | undefined> {
    return this.attempt("Clustering", async (options) => {
      const { signal } = options;
      if (!this.shown.peek()?.live) {
        // Without the early picture, the live one still comes.
        const early = await precomputed(request).catch(() => null);
        if (early && !signal.aborted) this.shown.value = early;
      }
      const computed = await this.compute(request, options);
      const shown = { ...computed, naming: await placeNames(request.subject, request.naming, options) };
      signal.throwIfAborted();
      batch(() => {
        this.shown.value = shown;
        this.progress.value = null;
      });
      return shown;
    });
  }

  fail(message: string): void {
    batch(() => {
      this.cancel();
      this.error.value = message;
    });
  }

  cancel(): void {
    this.running?.abort();
    this.progress.value = null;
  }

  private async compute(request: FigureRequest, options: CallOptions): Promise<Shown> {
    const last = this.shown.peek();
    const { subject, display } = request;
    if (last?.live && last.subject.data === subject.data && same(last.subject.recipe, subject.recipe)) {
      const drawn = same(asked(last.display), asked(display));
      return {
        ...last,
        display,
        drawing: drawn ? last.drawing : await draw(request, last.analysis, options),
      };
    }
    const analysis = await engine.call("results.analyse", subject, options);
    if (analysis.tree) await layOutAhead(analysis.tree, display.flipped);
    return { ...request, analysis, drawing: await draw(request, analysis, options), live: true };
  }
}
