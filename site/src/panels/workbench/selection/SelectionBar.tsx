import { useEffect, useMemo } from "preact/hooks";
import type { Analysis } from "../../../protocol";
import { clusterOnly, leaveOut, mergeClusters } from "../../../state/by-hand";
import { select, selection } from "../../../state/selection";
import { shownWorkspace, workspace } from "../../../state/workbench";
import { countFlags, selectedCounts } from "../../../views/clusters";
import { ClusterMark } from "../../../views/describe/ClusterMark";
import { counted } from "../../../views/numbers";
import { clusterName } from "../../../views/texts";
import { Menu } from "../Menu";
import { copyNames } from "../result/downloads";
import "./selection.css";

const MOST_PARTNERS = 30;
/** These have their own use for Escape. */
const TAKE_ESCAPE =
  "dialog[open], .menu-items, input:is([type=search], [type=number], [type=text], :not([type])):focus, textarea:focus";

interface Props {
  analysis: Analysis;
  names: readonly string[];
}

/** What can be done with the selected rows. It floats, since they may have been picked anywhere on the page. */
export function SelectionBar(props: Props) {
  const flags = selection.value;
  useEffect(() => {
    const listener = new AbortController();
    const clear = ({ key }: KeyboardEvent) => {
      if (key === "Escape" && !document.querySelector(TAKE_ESCAPE)) select(null);
    };
    document.addEventListener("keydown", clear, listener);
    return () => listener.abort();
  }, []);
  return flags && <Actions {...props} flags={flags} />;
}

function Actions({ analysis, names, flags }: Props & { flags: Uint8Array }) {
  const { clusters, rows } = analysis;
  const { count, whole } = useMemo(() => {
    const [count, counts] = [countFlags(flags), selectedCounts(analysis, flags)];
    const touched = [...counts.keys()].filter((cluster) => counts[cluster]);
    const isWhole = touched.reduce((sum, cluster) => sum + clusters.sizes[cluster], 0) === count;
    return {
      count,
      whole: isWhole && touched.every((each) => counts[each] === clusters.sizes[each]) ? touched : [],
    };
  }, [analysis, flags]);
  const disabled = shownWorkspace.value !== workspace.value;
  const partners = [...clusters.sizes.subarray(0, MOST_PARTNERS).keys()].filter((each) => each !== whole[0]);

  return (
    <section class="selection-bar" aria-label="Selection">
      <strong>{counted(count, analysis.noun)}</strong>
      {count > 1 && count < rows.length && (
        <button type="button" disabled={disabled} onClick={() => clusterOnly(flags)}>
          Cluster only these
        </button>
      )}
      {count < rows.length - 1 && (
        <button type="button" disabled={disabled} onClick={() => leaveOut(flags)}>
          Leave out
        </button>
      )}
      {whole.length > 1 && (
        <button type="button" disabled={disabled} onClick={() => mergeClusters(whole)}>
          Merge {counted(whole.length, "cluster")}
        </button>
      )}
      {whole.length === 1 && partners.length > 0 && (
        <Menu title="Merge with">
          {partners.map((partner) => (
            <button
              key={partner}
              type="button"
              disabled={disabled}
              onClick={() => mergeClusters([whole[0], partner])}
            >
              <ClusterMark analysis={analysis} cluster={partner} />
              {clusterName(names, partner)}
            </button>
          ))}
        </Menu>
      )}
      <button type="button" onClick={() => copyNames(flags)}>
        Copy names
      </button>
      <button
        type="button"
        class="quiet"
        aria-label="Clear selection"
        title="Or Escape"
        onClick={() => select(null)}
      >
        Clear
      </button>
    </section>
  );
}
