import { useMemo, useState } from "preact/hooks";
import type { Analysis } from "../../../protocol";
import { select, selection } from "../../../state/selection";
import { renameCluster, session, shownWorkspace, workspace } from "../../../state/workbench";
import { flagsWhere, selectedCounts } from "../../../views/clusters";
import { counted } from "../../../views/numbers";
import { clusterColour, symbolPath } from "../../../views/palette";
import { clusterName, pointName } from "../../../views/texts";
import { AssignRows } from "./AssignRows";
import { copyNames } from "./downloads";
import { SpareNames } from "./SpareNames";

const LISTED_AT_ONCE = 30;

export function Swatch({ colour }: { colour: number }) {
  return (
    <svg class="swatch" viewBox="-8 -8 16 16" aria-hidden="true">
      <path d={symbolPath(colour, 85)} fill={clusterColour(colour)} />
    </svg>
  );
}

export function ResultPanel({ analysis }: { analysis: Analysis }) {
  const { clusters, labels } = analysis;
  const names = shownWorkspace.value?.names ?? [];
  const spares = session.shown.value?.live ? session.shown.value.naming.spare_names : [];
  const flags = selection.value;
  const [listed, setListed] = useState(LISTED_AT_ONCE);
  const counts = useMemo(() => selectedCounts(analysis, flags), [flags, analysis]);
  const members = (index: number) => flagsWhere(labels, index);
  const unnamed = [...clusters.sizes.subarray(0, listed).keys()].filter((cluster) => !names[cluster]);

  return (
    <section class="panel result-panel" aria-labelledby="result-title">
      <h2 id="result-title">Result</h2>
      <ul class="clusters">
        {Array.from(clusters.sizes.subarray(0, listed), (size, index) => {
          const number = index + 1;
          const name = clusterName(names, index);
          const selected = counts[index] === size;
          return (
            <li key={number}>
              <Swatch colour={clusters.colours[index]} />
              <input
                aria-label={`Name of cluster ${number}`}
                title="Type to rename"
                placeholder={clusterName([], index, analysis.topics)}
                value={names[index] ?? ""}
                readOnly={shownWorkspace.value !== workspace.value}
                onInput={(event) => renameCluster(index, event.currentTarget.value)}
              />
              <button
                type="button"
                class="quiet copy"
                aria-label={`Copy the names in ${name}`}
                title="Copy the rows’ names"
                onClick={() => copyNames(members(index))}
              >
                Copy
              </button>
              <button
                type="button"
                class="quiet"
                aria-pressed={selected}
                aria-label={`${counted(size, "row")} of ${name}`}
                title="Select these rows"
                onClick={() => select(selected ? null : members(index))}
              >
                {counted(size, "row")}
              </button>
              {clusters.medoids && (
                <span class="help medoid">Most typical: {pointName(analysis, clusters.medoids[index])}</span>
              )}
            </li>
          );
        })}
        {clusters.noise > 0 && (
          <li>
            <Swatch colour={-1} />
            <span class="help noise">Noise, in no cluster</span>
            <button type="button" class="quiet" title="Select these rows" onClick={() => select(members(-1))}>
              {counted(clusters.noise, "row")}
            </button>
          </li>
        )}
      </ul>
      {clusters.count > listed && (
        <button type="button" class="quiet" onClick={() => setListed(listed + LISTED_AT_ONCE)}>
          List more of the {counted(clusters.count, "cluster")}
        </button>
      )}
      {spares.length > 0 ? (
        <SpareNames spares={spares} unnamed={unnamed} disabled={shownWorkspace.value !== workspace.value} />
      ) : (
        <p class="help">Click a name to change it.</p>
      )}
      {analysis.has_features && <AssignRows />}
    </section>
  );
}
