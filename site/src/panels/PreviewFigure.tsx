import { useMemo } from "preact/hooks";
import type { Unclustered } from "../protocol";
import { mountScatter } from "../views/scatter";
import { Figure } from "./Figure";

function mountInert(root: HTMLElement) {
  root.inert = true;
  return mountScatter(root, "preview");
}

/** The rows in grey, while Auto chooses. There is nothing to select or to read out yet. */
export function PreviewFigure({ preview }: { preview: Unclustered }) {
  const props = useMemo(() => ({ ...preview, names: [], selection: null, onSelect() {} }), [preview]);
  return <Figure class="result-figure preview" mount={mountInert} props={props} />;
}
