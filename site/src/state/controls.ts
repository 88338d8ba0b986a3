import { computed } from "@preact/signals";
import { session, workspace } from "./workbench";

/** What the controls show: the user's choices over the engine's defaults, and the result that gave those. */
export const controls = computed(() => {
  const [now, shown] = [workspace.value, session.preview.value ? null : session.shown.value];
  // What the engine settled for another table says nothing about this one.
  const analysis = shown && shown.subject.data.file === now?.data.file ? shown.analysis : undefined;
  const recipe = { ...analysis?.recipe, height: undefined, ...now?.recipe };
  if (recipe.height !== undefined) recipe.k = undefined;
  return { recipe, analysis };
});
