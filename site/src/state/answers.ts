// Turns a Workspace into the engine's answers.
import { type CallOptions, engine } from "../engine/client";
import { firstAnalysis, firstAnswer } from "../engine/first";
import type { Analysis, Display, Naming, Profiles, Recipe, Subject } from "../protocol";
import { ALGORITHMS, AUTO, MAIN_ALGORITHMS } from "../protocol";
import { sampleById } from "../sources/samples";
import { layOutAhead } from "../views/tree/layout";
import { type Drawing, drawingOf, figureKind } from "./figures";
import { namingOf } from "./names";
import { fieldsAt } from "./registries";
import { same, without } from "./values";
import { sameSubject } from "./workspace";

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
  /** From the build. The engine is asked for them later, since they take longer than the clusters. */
  profiles?: Profiles;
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
    "collapsed",
  ]);

/** The build's answer to this very request, if there is one. */
export async function precomputed(request: FigureRequest): Promise<Shown | null> {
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
  const [figure, profiles] = await Promise.all([
    firstAnswer<{ notes: string[] }>(`${key}/${kind}`),
    firstAnswer<Profiles>(`${key}/profiles`),
  ]);
  return { ...request, analysis, drawing: drawingOf(kind, figure), profiles, live: false };
}

/** Anchors the names that are new, and matches those that were detached. */
async function placeNames(subject: Subject, naming: Naming, options: CallOptions): Promise<Naming> {
  const { names, anchors, spare_names } = naming;
  const detached = !names.length && spare_names.length > 0;
  if (!detached && names.every((name, cluster) => !name || anchors[cluster])) return naming;
  return engine.call("names.place", { ...subject, ...namingOf(naming) }, options);
}

/** Asks only for what `last` does not hold already. `onEarly` gets each version of a drawing that settles. */
export async function answer(
  request: FigureRequest,
  last: Shown | null,
  options: CallOptions,
  onEarly: (shown: Shown) => void,
): Promise<Shown> {
  const { subject, display } = request;
  const isKnown = last?.live && last.subject.data === subject.data;
  const isSame = isKnown && sameSubject(last.subject, subject);
  const analysis = isSame ? last.analysis : await engine.call("results.analyse", subject, options);
  if (analysis.tree && !isSame) await layOutAhead(analysis.tree, display.flipped);
  const naming = await placeNames(subject, request.naming, options);
  const answered = { ...request, subject: isSame ? last.subject : subject, analysis, naming, live: true };

  // The figure holds still while k is moved, even past a k that would have opened with another.
  const stays = isKnown && !last.display.figure && same(uncut(last.subject), uncut(subject));
  const kind = figureKind(analysis, { figure: display.figure ?? (stays ? last.drawing.kind : undefined) });
  const isDrawn = isSame && !last.settling && kind === last.drawing.kind;
  if (isDrawn && same(asked(last.display), asked(display))) return { ...answered, drawing: last.drawing };
  const answer = await engine.call(
    "results.figure",
    { ...subject, kind, display: asked(display) },
    {
      ...options,
      onPartial: (partial) => onEarly({ ...answered, drawing: drawingOf(kind, partial), settling: true }),
    },
  );
  return { ...answered, drawing: drawingOf(kind, answer) };
}

const uncut = ({ recipe }: Subject) => without(recipe, fieldsAt("cut"));
