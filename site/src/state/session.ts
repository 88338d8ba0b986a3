// Turns a request for a figure into the engine's answers. The latest request wins.
import { batch, computed, signal } from "@preact/signals";
import { type CallOptions, engine, isAbort, type Progress } from "../engine/client";
import { Refusal } from "../engine/errors";
import { firstAnalysis, firstAnswer } from "../engine/first";
import type { Analysis, Naming, Recipe, Subject, Unclustered } from "../protocol";
import { ALGORITHMS, AUTO, MAIN_ALGORITHMS } from "../protocol";
import { sampleById } from "../sources/samples";
import { layOutAhead } from "../views/tree/layout";
import { type Drawing, drawingOf, FIGURES, figureKind } from "./figures";
import type { Display } from "./fragment";
import { placeNames } from "./names";
import { fieldsAt } from "./registries";
import { same, without } from "./values";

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
  /** Set while the drawing is an early version, as of a map that has yet to settle. */
  settling?: boolean;
}

/** What the engine needs to know of a Display. The rest is the views' own business. */
const asked = (display: Display) =>
  without(display, [
    "figure",
    "classes",
    "cells",
    "marks",
    "palette",
    "limits",
    "flipped",
    "flipped_columns",
  ]);

/** The build's answer to this very request, if there is one. */
async function precomputed(request: FigureRequest): Promise<Shown | null> {
  const sample = sampleById(request.sample);
  const { subject, display } = request;
  const algorithm = subject.recipe.algorithm ?? "default";
  const variants = ["default", AUTO, ...ALGORITHMS.slice(0, MAIN_ALGORITHMS).map(({ name }) => name)];
  if (!sample || !variants.includes(algorithm)) return null;
  const key = `sample/${sample.id}/${algorithm}`;
  const analysis = await firstAnalysis(key, subject.data.file);
  // Auto may find the very k that is asked for, but a k changes which method runs.
  if (analysis.auto && subject.recipe.k !== undefined) return null;
  const fields = Object.keys(without(subject.recipe, ["algorithm"])) as (keyof Recipe)[];
  if (!fields.every((field) => same(subject.recipe[field], analysis.recipe[field]))) return null;
  const kind = figureKind(analysis, display);
  const isAnswered = [analysis.figures[0], "scatter"].includes(kind);
  if (!isAnswered || !same(asked(display), { colour: sample.colour })) return null;
  return { ...request, analysis, drawing: drawingOf(kind, await firstAnswer(`${key}/${kind}`)), live: false };
}

export class Session {
  /** The last good result. It stays while newer work runs, and when that fails. */
  readonly shown = signal<Shown | null>(null);
  /** A new table's rows, while Auto is choosing their clusters. */
  readonly preview = signal<(Unclustered & { file: File }) | null>(null);
  readonly error = signal<string | null>(null);
  /** Whether `error` is the engine's refusal of the request. */
  readonly refused = signal(false);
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
      if (!signal.aborted && !isAbort(error)) this.fail((error as Error).message, error instanceof Refusal);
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
      await this.showPreview(request.subject, options);
      const shown = await this.compute(request, options);
      signal.throwIfAborted();
      batch(() => {
        this.shown.value = shown;
        this.preview.value = null;
        this.progress.value = null;
      });
      return shown;
    });
  }

  fail(message: string, refused = false): void {
    batch(() => {
      this.cancel();
      this.error.value = message;
      this.refused.value = refused;
    });
  }

  cancel(): void {
    this.running?.abort();
    this.progress.value = this.preview.value = null;
  }

  private async showPreview(subject: Subject, options: CallOptions): Promise<void> {
    const { file } = subject.data;
    if (this.preview.peek()?.file === file) return;
    const isNew = this.shown.peek()?.subject.data.file !== file;
    const preview = isNew ? await engine.call("results.preview", subject, options) : null;
    options.signal?.throwIfAborted();
    this.preview.value = preview && { ...preview, file };
  }

  private async compute(request: FigureRequest, options: CallOptions): Promise<Shown> {
    const last = this.shown.peek();
    const { subject, display } = request;
    const isKnown = last?.live && last.subject.data === subject.data;
    const isSame = isKnown && same(last.subject.recipe, subject.recipe);
    const analysis = isSame ? last.analysis : await engine.call("results.analyse", subject, options);
    if (analysis.tree && !isSame) await layOutAhead(analysis.tree, display.flipped);
    const naming = await placeNames(subject, request.naming, options);
    const settled = { ...request, subject: isSame ? last.subject : subject, analysis, naming, live: true };

    // The figure holds still while k is moved, even past a k that would have opened with another.
    const stays = isKnown && !last.display.figure && same(uncut(last.subject), uncut(subject));
    const kind = figureKind(analysis, { figure: display.figure ?? (stays ? last.drawing.kind : undefined) });
    const isDrawn = isSame && !last.settling && kind === last.drawing.kind;
    if (isDrawn && same(asked(last.display), asked(display))) return { ...settled, drawing: last.drawing };
    const answer = await engine.call(
      FIGURES[kind].operation,
      { ...subject, display: asked(display) },
      {
        ...options,
        onPartial: (partial) => {
          if (options.signal?.aborted) return;
          this.shown.value = { ...settled, drawing: drawingOf(kind, partial), settling: true };
          this.preview.value = null;
        },
      },
    );
    return { ...settled, drawing: drawingOf(kind, answer) };
  }
}

const uncut = ({ recipe }: Subject) => without(recipe, fieldsAt("cut"));
