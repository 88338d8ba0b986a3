import { useMemo } from "preact/hooks";
import type { Unclustered } from "../protocol";
import { Scatter } from "../views/Scatter";

const NOTHING_TO_DO = { names: [], display: {}, selection: null, onSelect() {}, onDisplay() {} };

/** The rows while Auto chooses, in grey or in provisional clusters. There is nothing to select or to read out yet. */
export function PreviewFigure({ preview }: { preview: Unclustered }) {
  const marked = preview.analysis.clusters.count ? "provisional" : "";
  return (
    <div class={`result-figure preview ${marked}`} data-view="preview" inert>
      {useMemo(
        () => (
          <Scatter analysis={preview.analysis} answer={preview.scatter} {...NOTHING_TO_DO} />
        ),
        [preview],
      )}
    </div>
  );
}
