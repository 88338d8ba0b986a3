// A Workspace as plain values, with a key in place of each file. Stored work and the history both hold these.
import type { Edit, Naming } from "../../protocol";
import { type Link, linkFields } from "../fragment";
import { randomId } from "../values";
import type { Workspace } from "../workspace";

export interface Snapshot
  extends Naming,
    Pick<Workspace, "tableId" | "recipe" | "shelved" | "outer" | "display" | "settled"> {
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

export function snapshotOf(workspace: Workspace): Snapshot {
  const { tableId, recipe, shelved, outer, display, settled, names, anchors } = workspace;
  const { file, annotations = [], edits = [] } = workspace.data;
  return {
    ...{ tableId, recipe, shelved, outer, display, settled, names, anchors, edits },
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
