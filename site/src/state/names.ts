// The user's names for the clusters. The engine decides which cluster of a new result each belongs to.
import type { Naming, SpareName, Subject } from "../protocol";
import type { Link } from "./fragment";

export const UNNAMED: Naming = { names: [], anchors: [], spare_names: [] };

export const namingOf = ({ names, anchors, spare_names }: Naming): Naming => ({
  names,
  anchors,
  spare_names,
});

/** Takes the names off the clusters of `named`, to be matched with the next result. */
export function detachNames(named: Naming & Subject): Naming {
  const { data, recipe, names, anchors, spare_names } = named;
  const detached = names.map((text, cluster): SpareName => {
    const anchor = anchors[cluster] ?? "";
    return anchor ? { text, anchor } : { text, anchor, origin: { subject: { data, recipe }, cluster } };
  });
  return { ...UNNAMED, spare_names: [...detached.filter(({ text }) => text), ...spare_names] };
}

/** The table at an address may have changed, so names that have anchors are matched again. */
export function withLinkedNames<Opened extends Naming & Subject & Pick<Link, "source">>(
  opened: Opened,
): Opened {
  return opened.source.data && opened.anchors.some(Boolean) ? { ...opened, ...detachNames(opened) } : opened;
}

export function withName(naming: Naming, cluster: number, name: string): Naming {
  const length = Math.max(naming.names.length, cluster + 1);
  const replaced = (texts: string[], text: string) =>
    Array.from({ length }, (_, each) => (each === cluster ? text : (texts[each] ?? "")));
  return { ...namingOf(naming), names: replaced(naming.names, name), anchors: replaced(naming.anchors, "") };
}

export const describeSpareNames = (spares: readonly SpareName[]) =>
  `No cluster here is a good match for ${new Intl.ListFormat("en", { type: "disjunction" }).format(
    spares.map(({ text }) => `“${text}”`),
  )}.`;
