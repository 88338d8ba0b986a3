// The ways in: a link, files, pasted text, stored work.
import type { CallOptions } from "../engine/client";
import { isServedFile } from "../engine/server";
import type { Recipe } from "../protocol";
import { copyOf } from "../sources/files";
import { openLink } from "../sources/link";
import { isProject, unpackProject } from "../sources/project";
import { SAMPLES, sampleById } from "../sources/samples";
import { type Link, parseFragment, type Source } from "./fragment";
import { withLinkedNames } from "./names";
import type { Arrival, Opened } from "./reducer";
import { currentStep } from "./storage/history";
import { loadWorkspace } from "./storage/reopen";
import { resumed, type Snapshot } from "./storage/snapshot";
import { session, workspace } from "./workbench";
import { newWorkspace, OWN, revised, type Workspace } from "./workspace";

/** What an address with no fragment shows: a real table, left to Auto as the user's own will be. */
const WELCOME = "#sample=penguins&algorithm=auto";

const isPicture = (file: File) => file.type.startsWith("image/");

/** `step` is what the history's entry holds, if the link is one that this page wrote. */
async function fromLink(link: Link, options: CallOptions, step?: Snapshot): Promise<Opened> {
  if (link.source.work) return loadWorkspace(link.source.work, options, link, step);
  const { data, recipe } = await openLink(link, options.signal);
  const { data: address, table, sample = SAMPLES[0].id } = link.source;
  const named = address || table ? link.source : { sample };
  const source = address && (await isServedFile(address)) ? OWN : named;
  const colour = sampleById(source.sample)?.colour;
  const display = { ...(colour && { colour }), ...link.display };
  const opened = await unpackProject(newWorkspace(data, { ...link, source, recipe, display }), options);
  return {
    work: withLinkedNames(
      step ? { ...opened, ...resumed(step, opened.data), tableId: step.tableId } : opened,
    ),
  };
}

const open = (load: (options: CallOptions) => Promise<Opened>, arrival: Arrival = "step") =>
  session.dispatch({ type: "open", load, arrival });

/** `isVisit` is true after Back, Forward or a typed fragment, and false as the page loads. */
export function openFragment(isVisit = false): Promise<void> {
  const step = currentStep();
  const load = (options: CallOptions) => fromLink(parseFragment(location.hash || WELCOME), options, step);
  return open(load, isVisit && step ? "visit" : "address");
}

export const openSource = (source: Source) =>
  open((options) => fromLink({ source, recipe: {}, display: {}, names: [], anchors: [] }, options));

export const openStored = (id: string) => open((options) => loadWorkspace(id, options));

/** Fetches the table from its address again, and keeps the choices and the names. */
export function reloadSource(now: Workspace): Promise<void> {
  return open(async (options) => {
    const { source, recipe, display } = now;
    const { work } = await fromLink({ source, recipe, display, names: [], anchors: [] }, options);
    return { work: { ...revised(now, {}, work.data), source, pictures: work.pictures } };
  });
}

/** Of several tables the largest is clustered and the others describe it. Images alone join the open table. */
export function openFiles(given: File[], recipe: Recipe = {}): Promise<void> {
  return open(async (options) => {
    const files = await Promise.all(given.map(copyOf));
    const pictures = files.filter(isPicture);
    const [file, ...annotations] = files.filter((each) => !isPicture(each)).sort((a, b) => b.size - a.size);
    const now = workspace.peek();
    for (const each of annotations.length ? [file, ...annotations] : [])
      if (await isProject(each))
        throw new Error(`“${each.name}” is a project, which holds its own table. Open it by itself.`);
    if (file) {
      const alone = await unpackProject(newWorkspace({ file }, { pictures, recipe }), options);
      const opened = annotations.length ? revised(alone, {}, { ...alone.data, annotations }) : alone;
      return {
        work: pictures.length ? { ...opened, recipe: { algorithm: "tree", ...opened.recipe } } : opened,
      };
    }
    if (!now || now.source.sample)
      throw new Error("Those are pictures. Drop them together with their table.");
    return { work: { ...now, source: OWN, pictures: [...now.pictures, ...pictures] } };
  });
}

export const PASTED = "pasted table.txt";
/** A spreadsheet copies numbers as it shows them, which is most likely as the browser's locale does. */
export const openText = (text: string) =>
  openFiles([new File([text], PASTED)], {
    locale_decimal: (1.5).toLocaleString(navigator.language).includes(",") ? "," : ".",
  });

export function addAnnotations(now: Workspace, files: File[]): Promise<void> {
  return open(async () => {
    const annotations = await Promise.all(files.map(copyOf));
    return { work: revised(now, {}, { ...now.data, annotations }) };
  });
}
