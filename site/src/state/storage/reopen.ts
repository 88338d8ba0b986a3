// Opens stored work with the clusters that it had, whatever has changed in Covey since.
import { type CallOptions, engine, follow } from "../../engine/client";
import { FORMAT, type Recipe } from "../../protocol";
import { asFile } from "../../sources/files";
import { unpackProject } from "../../sources/project";
import type { Link } from "../fragment";
import { detachNames } from "../names";
import type { Opened } from "../reducer";
import { pause, randomId } from "../values";
import { newWorkspace, OWN, subjectOf, type Workspace } from "../workspace";
import { choicesOf, noteSettled, resumed, type Snapshot, snapshotOf, subjectKey } from "./snapshot";
import { loadFiles, loadRecord, loadResult, type Stored, saveResult, startCopy } from "./store";

/** Past this, a project after each change would cost seconds. The settled Recipe alone is kept. */
const LARGEST_WITH_PROJECT = 20_000_000;
const PROJECT_DELAY_MS = 1000;

const NOT_STORED =
  "This link names a table that is not stored in this browser: your own tables never travel in such " +
  "links. Open the file again, or use Embed or a project file to pass a table on.";
const NEWER = "This table was stored by a newer Covey. Reload the page to update this one.";

const loadProject = (of: Snapshot) => loadResult<File>("project", of, subjectKey(of));

/** The record under the choices of a link, such as a bookmark, that names it. */
function asLinked(record: Stored, link: Link): Snapshot {
  if (choicesOf(link) === choicesOf(record)) return record;
  const { recipe, display, names } = link;
  const anchors = names.map((name) => (name && record.anchors?.[record.names.indexOf(name)]) || "");
  return {
    ...record,
    recipe,
    display,
    names,
    anchors,
    spare_names: [],
    earlier: [],
    pending: undefined,
    settled: undefined,
  };
}

/** `step` is what the history's entry holds, which says more than its link. */
export async function loadWorkspace(
  id: string,
  options: CallOptions,
  link?: Link,
  step?: Snapshot,
): Promise<Opened> {
  const record = await loadRecord(id);
  if (!record) throw new Error(NOT_STORED);
  if (record.version > FORMAT) throw new Error(NEWER);
  const isCurrent = record.version === FORMAT;
  const saved = (isCurrent && step) || (link ? asLinked(record, link) : record);
  const [file, ...others] = (await loadFiles(saved)) ?? [];
  if (!file) throw new Error(NOT_STORED);
  const annotations = others.splice(0, saved.annotations.length);
  const stored = await loadProject(saved);
  const earlier = { record: saved, file, annotations, has_project: !!stored };
  const migrated = isCurrent ? undefined : await engine.call("stored.migrate", earlier, options);
  const snapshot = (migrated?.record ?? saved) as Snapshot;
  const { recipe, display, edits, settled } = snapshot;
  // Opened anew, it gets a copy of its own: this page may be writing to another branch of the same table.
  const tableId = step?.tableId ?? randomId();
  const data = { file, edits, annotations };
  const kept = { source: isCurrent ? { work: id } : OWN, tableId, recipe, display, pictures: others };
  const work = newWorkspace(data, { ...kept, ...resumed(snapshot, data) });

  // An old link branches off, so that the later choices in the record stay on the list.
  const continues = subjectKey(saved) === subjectKey(record) && choicesOf(saved) === choicesOf(record);
  startCopy(tableId, continues ? id : undefined);
  if (!settled) return { work: work.anchors.some(Boolean) ? { ...work, ...detachNames(work) } : work };
  noteSettled(work, settled);
  const project = migrated?.project ? await asFile(migrated.project) : stored;
  return { work, check: (now, options) => verified(now, settled.recipe, project, options) };
}

/** The workspace with whatever it takes to give the stored clusters: at worst, the stored project itself. */
async function verified(work: Workspace, settled: Recipe, project: File | undefined, options: CallOptions) {
  const recipe = await engine.call("stored.reproduce", { ...subjectOf(work), settled, project }, options);
  if (recipe || !project) return { ...work, recipe: recipe ?? settled };
  const saved = await unpackProject(newWorkspace({ file: project }), options);
  return { ...work, ...subjectOf(saved), source: OWN };
}

let stopWriting = () => {};

/** Stores the result as a project once the user pauses. Without one, the work opens by its settled Recipe. */
export function storeProjectSoon(workspace: Workspace): void {
  stopWriting();
  if (workspace.data.file.size > LARGEST_WITH_PROJECT) return;
  stopWriting = follow(async ({ signal }) => {
    await pause(PROJECT_DELAY_MS);
    const [of, request] = [snapshotOf(workspace), { ...subjectOf(workspace), format: "covey" }];
    if (await loadProject(of)) return;
    const project = await engine.call("exports.file", request, { signal, background: true });
    await saveResult("project", of, subjectKey(of), await asFile(project));
  });
}
