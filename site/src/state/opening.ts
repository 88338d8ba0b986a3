// The ways in: a link, files, pasted text, stored work.
import { checkSize } from "../sources/limit";
import { openLink } from "../sources/link";
import { copyAsFile } from "../sources/pieces";
import { unpackProject } from "../sources/project";
import { SAMPLES, sampleById } from "../sources/samples";
import { type Link, parseFragment, type Source } from "./fragment";
import { rewrite } from "./history";
import { loadWorkspace } from "./storage";
import { commit, run, session, setAside, workspace } from "./workbench";
import { newWorkspace, OWN, type Workspace, withData } from "./workspace";

const isPicture = (file: File) => file.type.startsWith("image/");

async function fromLink(link: Link, signal: AbortSignal): Promise<Workspace> {
  if (link.source.work) return { ...(await loadWorkspace(link.source.work, link)), ...link };
  const { data, recipe } = await openLink(link, signal);
  const source =
    link.source.data || link.source.table ? link.source : { sample: link.source.sample ?? SAMPLES[0].id };
  const colour = sampleById(source.sample)?.colour;
  const display = { ...(colour && { colour }), ...link.display };
  return unpackProject(newWorkspace(data, { ...link, source, recipe, display }), signal);
}

async function open(
  load: (signal: AbortSignal) => Promise<Workspace>,
  then: (opened: Workspace) => void = commit,
) {
  setAside.value = null;
  const opened = await session.attempt("Opening the table", load);
  if (opened) then(opened);
}

export function openFragment(): Promise<void> {
  return open(
    (signal) => fromLink(parseFragment(location.hash), signal),
    (opened) => {
      rewrite(opened);
      run(opened);
    },
  );
}

export const openSource = (source: Source) =>
  open((signal) => fromLink({ source, recipe: {}, display: {}, names: [] }, signal));

export const openStored = (id: string) => open(() => loadWorkspace(id));

/** Fetches the table from its address again, and keeps the choices. */
export function reloadSource(now: Workspace): Promise<void> {
  return open((signal) =>
    fromLink({ source: now.source, recipe: now.recipe, display: now.display, names: [] }, signal),
  );
}

/** A copy, because a file picked from disk can no longer be read once it is saved again. */
export async function snapshot(file: File): Promise<File> {
  checkSize(file.size, file.name);
  return copyAsFile(file, file.name, file.type).catch(() => {
    throw new Error(`“${file.name}” could not be read. If it is a folder, drop the files that are in it.`);
  });
}

/** Of several tables the largest is clustered and the others describe it. Images alone join the open table. */
export function openFiles(given: File[]): Promise<void> {
  return open(async (signal) => {
    const files = await Promise.all(given.map(snapshot));
    const pictures = files.filter(isPicture);
    const [file, ...annotations] = files.filter((each) => !isPicture(each)).sort((a, b) => b.size - a.size);
    const now = workspace.peek();
    if (file) {
      const opened = await unpackProject(newWorkspace({ file, annotations }, { pictures }), signal);
      return pictures.length ? { ...opened, recipe: { algorithm: "tree", ...opened.recipe } } : opened;
    }
    if (!now || now.source.sample)
      throw new Error("Those are pictures. Drop them together with their table.");
    return { ...now, source: OWN, pictures: [...now.pictures, ...pictures] };
  });
}

export const PASTED = "pasted table.txt";
export const openText = (text: string) => openFiles([new File([text], PASTED)]);

export function addAnnotations(now: Workspace, files: File[]): Promise<void> {
  return open(async () => {
    const annotations = await Promise.all(files.map(snapshot));
    return withData(now, { ...now.data, annotations });
  });
}
