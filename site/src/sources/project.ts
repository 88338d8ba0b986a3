import { type CallOptions, engine } from "../engine/client";
import type { SpareName } from "../protocol";
import { asDisplay } from "../state/fragment";
import { namingOf } from "../state/names";
import { revised, type Workspace, withDisplay } from "../state/workspace";
import { asFile } from "./files";

/** As in `covey/tables/formats/project.py`, but without waiting for Python. A mail server may have renamed the file. */
export async function isProject(file: File): Promise<boolean> {
  const [signature, member] = await Promise.all([file.slice(0, 4).text(), file.slice(30, 40).text()]);
  return /\.covey$/i.test(file.name) || (signature === "PK\x03\x04" && member === "covey.json");
}

/** They are saved with the display, which may be a stranger's and hold anything. */
function spareNamesIn({ spare_names }: { spare_names?: unknown }): SpareName[] {
  const saved: (Partial<SpareName> | null)[] = Array.isArray(spare_names) ? spare_names : [];
  return saved.flatMap((spare) =>
    spare?.text ? { text: String(spare.text), anchor: String(spare.anchor) } : [],
  );
}

/** A project brings its own Recipe, names, display and pictures. */
export async function unpackProject(opened: Workspace, options: CallOptions): Promise<Workspace> {
  const { file } = opened.data;
  if (!(await isProject(file))) return opened;
  const project = await engine.call("exports.open_project", { file }, options);
  const saved: Workspace = {
    ...opened,
    recipe: project.recipe,
    names: project.names,
    anchors: [],
    spare_names: spareNamesIn(project.display),
    display: asDisplay(project.display),
    pictures: await Promise.all(project.pictures.map(asFile)),
  };
  // A link that names its method spells out every choice. Any other only changes some of the saved ones.
  if (opened.recipe.algorithm) return { ...opened, pictures: saved.pictures };
  const changed = Object.keys(opened.recipe).length ? revised(saved, opened.recipe) : saved;
  const naming = opened.names.length ? namingOf(opened) : {};
  return withDisplay({ ...changed, ...naming }, opened.display);
}
