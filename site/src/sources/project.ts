import { engine } from "../engine/client";
import { asFile } from "../protocol/exports";
import { asDisplay } from "../state/fragment";
import { type Work, withRecipe } from "../state/work";

export const isProject = (file: File) => /\.covey$/i.test(file.name);

/** A project brings its own Recipe, names, display and pictures. */
export async function unpackProject(opened: Work, signal: AbortSignal): Promise<Work> {
  const { file } = opened.data;
  if (!isProject(file)) return opened;
  const project = await engine.call("exports.open_project", { file }, { signal });
  const saved: Work = {
    ...opened,
    recipe: project.recipe,
    names: project.names,
    display: asDisplay(project.display),
    pictures: await Promise.all(project.pictures.map(asFile)),
  };
  // A link that names its method spells out every choice. Any other only changes some of the saved ones.
  if (opened.recipe.algorithm) return { ...opened, pictures: saved.pictures };
  const changed = Object.keys(opened.recipe).length ? withRecipe(saved, opened.recipe) : saved;
  const names = opened.names.length ? opened.names : changed.names;
  return { ...changed, names, display: { ...changed.display, ...opened.display } };
}
