import { useMemo } from "preact/hooks";
import type { Unclustered } from "../protocol";
import { mountScatter } from "../views/scatter";
import { Figure } from "./Figure";

function mountInert(root: HTMLElement) {
  root.inert = true;
  return mountScatter(root, "preview");
}

/** The rows while Auto chooses, in grey or in provisional clusters. There is nothing to select or to read out yet. */
export function PreviewFigure({ preview }: { preview: Unclustered }) {
  const props = useMemo(() => ({ ...preview, names: [], selection: null, onSelect() {} }), [preview]);
  const marked = preview.analysis.clusters.count ? "provisional" : "";
  return <Figure class={`result-figure preview ${marked}`} mount={mountInert} props={props} />;
}
