import { engine } from "../engine/client";
import { asFile } from "../protocol/exports";
import { asDisplay } from "../state/fragment";
import type { Work } from "../state/work";

export const isProject = (file: File) => /\.covey$/i.test(file.name);

/** A project brings its own Recipe, names, display and pictures. A Recipe in `opened` replaces the first three. */
export async function unpackProject(opened: Work, signal: AbortSignal): Promise<Work> {
  const { file } = opened.data;
  if (!isProject(file)) return opened;
  const project = await engine.call("exports.open_project", { file }, { signal });
  const saved = {
    recipe: project.recipe,
    names: opened.names.length ? opened.names : project.names,
    display: { ...asDisplay(project.display), ...opened.display },
  };
  return {
    ...opened,
    ...(Object.keys(opened.recipe).length === 0 && saved),
    pictures: project.pictures.map(asFile),
  };
}
