// How a change to the Recipe is spelled when Auto is choosing, or has chosen.
import { type Analysis, AUTO, type Recipe } from "../protocol";
import { PARAMETERS } from "./registries";
import { without } from "./values";

/** With no algorithm and no cut it is Auto, unless the engine found that the table calls for a tree. */
export function isAuto({ algorithm, k, height }: Recipe, analysis?: Analysis): boolean {
  if (height !== undefined) return false;
  if (algorithm) return algorithm === AUTO;
  return k === undefined && (!analysis || analysis.auto !== null);
}

/** `change` with Auto named, since a k alone means k-means. The user's `own` parameters stay. */
export function underAuto(own: Recipe, change: Recipe): Recipe {
  return { ...Object.fromEntries(PARAMETERS.map((name) => [name, own[name]])), algorithm: AUTO, ...change };
}

/** `change` with every other parameter back at its default. */
export const exactly = (change: Recipe): Recipe => underAuto({}, change);

/** A `change` to the very method that is on show, such as a cut of its tree, takes that method from Auto. */
export function pinned({ auto }: Analysis, change: Recipe): Recipe {
  if (!auto || change.algorithm) return change;
  return exactly({ ...without(auto.change, "height" in change ? ["k"] : []), ...change });
}
