// A Workspace as plain values, with a key in place of each file. Stored work and the history both hold these.
import type { Analysis, Data, Edit, Naming, Recipe, Subject } from "../../protocol";
import { counted } from "../../views/numbers";
import { type Link, linkFields } from "../fragment";
import { namingOf } from "../names";
import { randomId } from "../values";
import type { Workspace } from "../workspace";

/** A result's Recipe with its defaults, and a few words on it. */
export interface Settled {
  recipe: Recipe;
  summary: string;
}

export function settledOf({ recipe, row_count, clusters, receipt }: Analysis): Settled {
  const columns = receipt.features.slice(0, 3).map(({ name }) => name.slice(0, 20));
  const by = columns.length ? `, by ${columns.join(", ")}${receipt.features.length > 3 ? "…" : ""}` : "";
  return { recipe, summary: `${counted(row_count, "row")} in ${counted(clusters.count, "cluster")}${by}` };
}

export interface Snapshot extends Naming, Pick<Workspace, "tableId" | "recipe" | "earlier" | "display"> {
  settled?: Settled;
  pending?: { recipe: Recipe; edits?: Edit[]; named: string[] };
  edits: Edit[];
  file: string;
  annotations: string[];
  pictures: string[];
}

const keys = new WeakMap<File, string>();
const files = new Map<string, WeakRef<File>>();

/** Makes `file` the one object for `key`, so that the engine is not sent it twice. */
export function registerFile(key: string, file: File): File {
  keys.set(file, key);
  files.set(key, new WeakRef(file));
  return file;
}

export const openFile = (key: string) => files.get(key)?.deref();

export function fileKey(file: File): string {
  if (!keys.has(file)) registerFile(`file:${randomId()}`, file);
  return keys.get(file) as string;
}

export const fileKeysOf = (saved: Snapshot) => [saved.file, ...saved.annotations, ...saved.pictures];

const results = new WeakMap<Recipe, { data: Data; settled: Settled }>();

/** Every later snapshot of this table and Recipe has `settled`. */
export const noteSettled = ({ data, recipe }: Subject, settled: Settled) =>
  results.set(recipe, { data, settled });

/** What a snapshot knows of the work on `data`, and a link does not. */
export function resumed(snapshot: Snapshot, data: Data): Partial<Workspace> {
  const { earlier = [], pending } = snapshot;
  const before = pending && { data: { ...data, edits: pending.edits }, recipe: pending.recipe };
  return { ...namingOf(snapshot), earlier, ...(before && { pending: { before, named: pending.named } }) };
}

export function snapshotOf(workspace: Workspace): Snapshot {
  const { tableId, recipe, earlier, display, names, anchors, pending } = workspace;
  const { file, annotations = [], edits = [] } = workspace.data;
  const result = results.get(recipe);
  return {
    ...{ tableId, recipe, earlier, display, names, anchors, edits },
    settled: result?.data === workspace.data ? result.settled : undefined,
    pending: pending && {
      recipe: pending.before.recipe,
      edits: pending.before.data.edits,
      named: pending.named,
    },
    spare_names: workspace.spare_names.map(({ text, anchor }) => ({ text, anchor })),
    file: fileKey(file),
    annotations: annotations.map(fileKey),
    pictures: workspace.pictures.map(fileKey),
  };
}

/** The same for two that make the same choices, in whatever order. */
export const choicesOf = ({ recipe, display, names }: Omit<Link, "source">) =>
  JSON.stringify(linkFields({ source: {}, recipe, display, names, anchors: [] }).sort());

/** The same for two that give the same clusters. */
export const subjectKey = ({ file, edits, annotations, recipe }: Snapshot) =>
  JSON.stringify([file, edits, annotations, Object.entries(recipe).sort()]);
