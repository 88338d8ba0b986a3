import { useMemo } from "preact/hooks";
import type { Analysis } from "../../../protocol";
import { applySelection, comeBack, mergeClusters, widerRecipe } from "../../../state/by-hand";
import { select, selection } from "../../../state/selection";
import { changeRecipe, shownWorkspace, workspace } from "../../../state/workbench";
import { countFlags, selectedCounts } from "../../../views/clusters";
import { ClusterMark } from "../../../views/describe/ClusterMark";
import { counted } from "../../../views/numbers";
import { useWindowEvents } from "../../../views/parts/hooks";
import { clusterName } from "../../../views/texts";
import { Button } from "../../controls";
import { Menu } from "../../Menu";
import { copyNames } from "../result/downloads";
import "./selection.css";

const MOST_PARTNERS = 30;
/** These have their own use for Escape. */
const TAKE_ESCAPE =
  "dialog[open], .menu-items, input:is([type=search], [type=number], [type=text], :not([type])):focus, textarea:focus";

const clear = () => select(null);

/** What can be done with the selected rows. It floats, since they may have been picked anywhere on the page. */
export function SelectionBar({ analysis }: { analysis: Analysis }) {
  const flags = selection.value;
  useWindowEvents({
    keydown: ({ key }) => key === "Escape" && !document.querySelector(TAKE_ESCAPE) && clear(),
  });
  return flags && <Actions analysis={analysis} flags={flags} />;
}

function Actions({ analysis, flags }: { analysis: Analysis; flags: Uint8Array }) {
  const names = shownWorkspace.value?.names ?? [];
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
  const partners = [...clusters.sizes.subarray(0, MOST_PARTNERS).keys()].filter((each) => each !== whole[0]);

  return (
    <section class="raised row selection-bar" aria-label="Selection">
      <strong>{counted(count, analysis.noun)}</strong>
      <fieldset disabled={shownWorkspace.value !== workspace.value}>
        {count > 1 && count < rows.length && (
          <Button label="Cluster only these" onClick={() => applySelection("only", flags)} />
        )}
        {count < rows.length - 1 && (
          <Button label="Leave out" onClick={() => applySelection("leave_out", flags)} />
        )}
        {whole.length > 1 && (
          <Button label={`Merge ${whole.length} clusters`} onClick={() => mergeClusters(whole)} />
        )}
        {whole.length === 1 && partners.length > 0 && (
          <Menu label="Merge with">
            {partners.map((partner) => (
              <button key={partner} type="button" onClick={() => mergeClusters([whole[0], partner])}>
                <ClusterMark analysis={analysis} cluster={partner} />
                {clusterName(names, partner)}
              </button>
            ))}
          </Menu>
        )}
      </fieldset>
      <Button label="Copy names" onClick={() => copyNames(flags)} />
      <Button label="Clear" class="quiet" aria-label="Clear selection" title="Or Escape" onClick={clear} />
    </section>
  );
}

/** What the user did to the rows and the clusters, each with the way back. */
export function ByHand() {
  const now = workspace.value;
  const { only, leave_out, merge } = now?.recipe ?? {};
  if (!now || (!only && !leave_out && !merge)) return null;
  const item = (text: string, label: string, onClick: () => void) => (
    <span>
      {text} <Button label={label} class="link" onClick={onClick} />
    </span>
  );
  const back = widerRecipe(now)?.only ? "Back to the larger selection" : "Back to all rows";
  return (
    <p class="row notice">
      {only && item("Only a selection is clustered.", back, () => comeBack(now))}
      {leave_out && item("You left rows out.", "Put them back", () => changeRecipe({ leave_out: undefined }))}
      {merge && item("You merged clusters.", "Separate them", () => changeRecipe({ merge: undefined }))}
    </p>
  );
}
