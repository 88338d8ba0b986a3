// The user's own tables and choices, kept in this browser so that a reload or a crash loses nothing.
//
// A page never writes to a record that it did not create: on its first change it carries on in a copy.
// So two tabs, or a link and a tab, cannot overwrite each other, and no lock is needed.
import { clear, createStore, delMany, get, getMany, keys, setMany } from "idb-keyval";
import type { Edit } from "../protocol";
import { type Link, linkFields } from "./fragment";
import type { Workspace } from "./workspace";

export interface Stored extends Omit<Link, "source"> {
  version: 1;
  id: string;
  title: string;
  savedAt: number;
  /** The record that this one was copied from, and when. */
  parent?: { id: string; copiedAt: number };
  edits: Edit[];
  /** Files are records of their own, so that moving a slider does not write them again. */
  file: string;
  annotations: string[];
  pictures: string[];
}

const store = createStore("covey", "work");
const fileKeys = new WeakMap<File, string>();
const copies = new WeakMap<File, Pick<Stored, "id" | "parent">>();

const randomId = () => crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);
const filesOf = (record: Stored) => [record.file, ...record.annotations, ...record.pictures];

function fileKey(file: File): string {
  if (!fileKeys.has(file)) fileKeys.set(file, `file:${randomId()}`);
  return fileKeys.get(file) as string;
}

/** The id under which this page stores `workspace`. */
export function ownId({ data: { file } }: Workspace): string {
  if (!copies.has(file)) copies.set(file, { id: randomId() });
  return copies.get(file)?.id as string;
}

export async function saveWorkspace(workspace: Workspace): Promise<void> {
  const { data, pictures, recipe, display, names } = workspace;
  const { file, annotations = [], edits = [] } = data;
  const record: Stored = {
    version: 1,
    id: ownId(workspace),
    parent: copies.get(file)?.parent,
    title: file.name,
    savedAt: Date.now(),
    file: fileKey(file),
    annotations: annotations.map(fileKey),
    pictures: pictures.map(fileKey),
    ...{ edits, recipe, display, names },
  };
  const present = new Set(await keys(store));
  const missing = [file, ...annotations, ...pictures].filter((each) => !present.has(fileKey(each)));
  const files = missing.map((each): [string, unknown] => [fileKey(each), each]);
  await setMany([...files, [`work:${record.id}`, record]], store);
}

/** The same for two links that make the same choices, in whatever order. */
const choicesOf = (link: Omit<Link, "source">) => JSON.stringify(linkFields({ ...link, source: {} }).sort());

/** `link` is the one that named this work, if any did. */
export async function loadWorkspace(id: string, link?: Link): Promise<Workspace> {
  const record = await get<Stored>(`work:${id}`, store).catch(() => undefined);
  if (!record) {
    throw new Error(
      "This link names a table that is not stored in this browser: your own tables never travel in such " +
        "links. Open the file again, or use Embed or a project file to pass a table on.",
    );
  }
  const fileList = filesOf(record);
  const files = (await getMany(fileList, store)) as File[];
  for (const [index, file] of files.entries()) fileKeys.set(file, fileList[index]);
  const [file, ...others] = files;
  // An old link branches off, so that the later choices in the record stay on the list.
  const continues = !link || choicesOf(link) === choicesOf(record);
  copies.set(file, { id: randomId(), parent: continues ? { id, copiedAt: Date.now() } : undefined });
  const { edits, recipe, display, names } = record;
  const annotations = others.splice(0, record.annotations.length);
  return {
    source: { work: id },
    data: { file, edits, annotations },
    pictures: others,
    recipe,
    display,
    names,
  };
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
  const stored = (await keys<string>(store)).filter((key) => key.startsWith("file:"));
  const all = await records();
  const gone = [record];
  for (const copy of gone) {
    const others = all.filter((other) => !gone.some(({ id }) => id === other.id));
    const earlier = others.find((other) => supersedes(copy, other));
    if (earlier && !others.some((other) => other.parent?.id === earlier.id)) gone.push(earlier);
  }
  const needed = new Set(all.filter((other) => !gone.some(({ id }) => id === other.id)).flatMap(filesOf));
  const files = stored.filter((key) => !needed.has(key));
  await delMany([...gone.map(({ id }) => `work:${id}`), ...files], store);
}

export const forgetAllStored = () => clear(store);
