// The user's own tables and choices, kept in this browser so that a reload or a crash loses nothing.
//
// A page never writes to a record that it did not create: on its first change it carries on in a copy.
// So two tabs, or a link and a tab, cannot overwrite each other, and no lock is needed.
import { clear, createStore, delMany, get, getMany, keys, set, setMany } from "idb-keyval";
import { FORMAT } from "../../protocol";
import { randomId } from "../values";
import type { Workspace } from "../workspace";
import { fileKey, fileKeysOf, openFile, registerFile, type Snapshot, snapshotOf } from "./snapshot";

/** Files are records of their own, so that moving a slider does not write them again. */
export interface Stored extends Snapshot {
  version: number;
  id: string;
  title: string;
  savedAt: number;
  /** The record that this one was copied from, and when. */
  parent?: { id: string; copiedAt: number };
}

const store = createStore("covey", "work");
/** The records that this page writes to, by `tableId`. */
const copies = new Map<string, Pick<Stored, "id" | "parent">>();
let askedToPersist = false;

/** What is kept of a file's latest result: a project, in case a later Covey finds another, and a picture. */
const RESULTS = ["project", "picture"] as const;
type Result = (typeof RESULTS)[number];
const resultKeys = ({ file }: Snapshot) => RESULTS.map((kind) => `${kind}:${file}`);

/** The id under which this page stores the table, if it does. */
export const copyId = (tableId: string) => copies.get(tableId)?.id;

/** From now on this page stores the table. Its copy takes the place of `parent` in the list. */
export function startCopy(tableId: string, parent?: string): string {
  if (!copies.has(tableId)) {
    copies.set(tableId, {
      id: randomId(),
      parent: parent ? { id: parent, copiedAt: Date.now() } : undefined,
    });
  }
  return copyId(tableId) as string;
}

/** Does nothing unless this page stores the table. */
export async function saveWorkspace(workspace: Workspace): Promise<void> {
  const copy = copies.get(workspace.tableId);
  if (!copy) return;
  const { file, annotations = [] } = workspace.data;
  const record: Stored = {
    version: FORMAT,
    ...copy,
    title: file.name,
    savedAt: Date.now(),
    ...snapshotOf(workspace),
  };
  const present = new Set(await keys(store));
  const missing = [file, ...annotations, ...workspace.pictures].filter((each) => !present.has(fileKey(each)));
  const files = missing.map((each): [string, unknown] => [fileKey(each), each]);
  await setMany([...files, [`work:${record.id}`, record]], store);
  // Otherwise a browser may evict it: Safari does, after a week without a visit.
  if (!askedToPersist) navigator.storage?.persist?.().catch(() => {});
  askedToPersist = true;
}

/** `subjectKey` says what `content` is the result of. Nothing is kept for a file that was forgotten. */
export async function saveResult(kind: Result, of: Snapshot, subjectKey: string, content: unknown) {
  if ((await get(of.file, store)) && copies.has(of.tableId))
    await set(`${kind}:${of.file}`, { subjectKey, content }, store);
}

export async function loadResult<Content>(kind: Result, of: Snapshot, subjectKey: string) {
  const stored = await get<{ subjectKey: string; content: Content }>(`${kind}:${of.file}`, store);
  return stored?.subjectKey === subjectKey ? stored.content : undefined;
}

/** It may be of any format. All of them have what the list of stored work shows, and the keys of the files. */
export const loadRecord = (id: string) => get<Stored>(`work:${id}`, store).catch(() => undefined);

/** The table's file, its annotations and its pictures. Nothing if one of them was forgotten. */
export async function loadFiles(snapshot: Snapshot): Promise<File[] | undefined> {
  const wanted = fileKeysOf(snapshot);
  const stored = await getMany<File | undefined>(wanted, store);
  const files = wanted.map(
    (key, index) => openFile(key) ?? (stored[index] && registerFile(key, stored[index])),
  );
  return files.every((file) => file !== undefined) ? files : undefined;
}

async function records(): Promise<Stored[]> {
  const names = (await keys<string>(store)).filter((key) => key.startsWith("work:"));
  return (await getMany<Stored>(names, store)).filter((record) => record !== undefined);
}

/** True if `record` has not changed since `copy` took over from it. */
const supersedes = (copy: Stored, record: Stored) =>
  copy.parent?.id === record.id && record.savedAt <= copy.parent.copiedAt;

/** Newest first. */
export async function listStored(): Promise<Stored[]> {
  const all = await records();
  return all
    .filter((record) => !all.some((copy) => supersedes(copy, record)))
    .sort((a, b) => b.savedAt - a.savedAt);
}

/** Removes one table with its earlier copies, and every file that no other table needs. */
export async function forgetStored(record: Stored): Promise<void> {
  // Listed before the records are, so that a file which another tab saves meanwhile is not taken for a stray.
  const stored = (await keys<string>(store)).filter((key) => !key.startsWith("work:"));
  const all = await records();
  const gone = [record];
  const others = () => all.filter((other) => !gone.some(({ id }) => id === other.id));
  for (const copy of gone) {
    const earlier = others().find((other) => supersedes(copy, other));
    if (earlier && !others().some((other) => other.parent?.id === earlier.id)) gone.push(earlier);
  }
  const own = copies.get(record.tableId);
  if (gone.some(({ id }) => id === own?.id || id === own?.parent?.id)) copies.delete(record.tableId);
  const needed = new Set(others().flatMap((other) => [...fileKeysOf(other), ...resultKeys(other)]));
  // These two may have been written since the listing.
  stored.push(...resultKeys(record));
  await delMany([...gone.map(({ id }) => `work:${id}`), ...stored.filter((key) => !needed.has(key))], store);
}

/** A table that is still open is stored again only when the user next changes it. */
export function forgetAllStored(): Promise<void> {
  copies.clear();
  return clear(store);
}
