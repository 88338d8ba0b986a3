// What the clusters are and how large. Beside a figure, it is also the key to its colours.
import { useMemo, useState } from "preact/hooks";
import type { Shown } from "../../../state/answers";
import { profiles } from "../../../state/findings";
import { select, selection } from "../../../state/selection";
import { renameCluster, shownWorkspace, workspace } from "../../../state/workbench";
import { flagsWhere, pick, selectedCounts } from "../../../views/clusters";
import { ClusterMark } from "../../../views/describe/ClusterMark";
import { Traits } from "../../../views/describe/Traits";
import { counted, formatShare } from "../../../views/numbers";
import { clusterColour, paletteIndex } from "../../../views/palette";
import { clusterName, pointName } from "../../../views/texts";
import { Button, Check } from "../../controls";
import { SpareNames } from "./SpareNames";
import "./clusters.css";

const LISTED_AT_ONCE = 30;
/** So many fit beside the figure with three traits each. */
const FEW = 4;

export function Clusters({ shown }: { shown: Shown }) {
  const { analysis } = shown;
  const { clusters, labels, noun } = analysis;
  const names = shownWorkspace.value?.names ?? [];
  const isStale = shownWorkspace.value !== workspace.value;
  const spares = shown.live ? shown.naming.spare_names : [];
  const flags = selection.value;
  const [most, setMost] = useState(LISTED_AT_ONCE);
  const counts = useMemo(() => selectedCounts(analysis, flags), [flags, analysis]);
  const listed = [...clusters.sizes.subarray(0, most).keys()];

  function card(cluster: number) {
    const size = cluster < 0 ? clusters.noise : clusters.sizes[cluster];
    const [share, profile] = [size / labels.length, profiles.value[cluster]];
    const suggested = profile?.suggested_name || analysis.topics[cluster] || clusterName([], cluster);
    const onClick = ({ target, shiftKey }: MouseEvent) =>
      target instanceof HTMLTextAreaElement ||
      pick({ selection: flags, onSelect: select }, flagsWhere(labels, cluster), shiftKey);
    const colour = clusterColour(paletteIndex(clusters, cluster));
    return (
      // biome-ignore lint/a11y/useKeyWithClickEvents: the keyboard has the button inside
      <li key={cluster} style={{ "--share": `${100 * share}%`, "--colour": colour }} onClick={onClick}>
        <span class="cluster-number">
          <ClusterMark analysis={analysis} cluster={cluster} />
          {cluster >= 0 && cluster + 1}
        </span>
        {/* The wrapper holds a hidden copy of the name, so that the field grows to fit it. */}
        <span class="field cluster-name" data-name={names[cluster] || suggested}>
          {cluster < 0 ? (
            <span>{suggested}</span>
          ) : (
            <textarea
              rows={1}
              aria-label={`Name of cluster ${cluster + 1}`}
              title="Type to rename"
              placeholder={suggested}
              spellcheck={false}
              value={names[cluster] ?? ""}
              readOnly={isStale}
              onInput={(event) => renameCluster(cluster, event.currentTarget.value.replace(/[\r\n]+/g, " "))}
              onKeyDown={(event) => event.key === "Enter" && !event.isComposing && event.preventDefault()}
            />
          )}
        </span>
        <p class="cluster-size">
          <b>{formatShare(share)}</b> <span class={cluster < 0 ? "" : "size"}>{counted(size, noun)}</span>
          {cluster < 0 && " in no cluster"}
          <Button
            label="Select"
            class={cluster < 0 ? "link always" : "link"}
            aria-pressed={cluster < 0 ? undefined : counts[cluster] === size}
            aria-label={`Select ${clusterName(names, cluster)}`}
          />
        </p>
        {profile && <Traits {...profile} lines={clusters.count > FEW ? 2 : 3} />}
        {cluster >= 0 && clusters.medoids && (
          <p class="help">Most typical: {pointName(analysis, clusters.medoids[cluster])}</p>
        )}
      </li>
    );
  }

  return (
    <section class="cluster-list" aria-label="The clusters">
      {spares.length > 0 && (
        <SpareNames spares={spares} unnamed={listed.filter((each) => !names[each])} disabled={isStale} />
      )}
      <ol class="plain tiles clusters">{[...listed, ...(clusters.noise ? [-1] : [])].map(card)}</ol>
      {clusters.count > most && (
        <Button
          label={`List more of the ${counted(clusters.count, "cluster")}`}
          class="quiet"
          onClick={() => setMost(most + LISTED_AT_ONCE)}
        />
      )}
    </section>
  );
}

/** Downloads hold only the names that the user has typed or taken. */
export function TakeNames() {
  const names = workspace.value?.names ?? [];
  const offers = [...profiles.value.entries()].filter(
    ([cluster, { suggested_name }]) =>
      suggested_name && (names[cluster] || suggested_name) === suggested_name,
  );
  const take = (on: boolean) => {
    for (const [cluster, { suggested_name }] of offers) renameCluster(cluster, on ? suggested_name : "");
  };
  const isTaken = offers.length > 0 && offers.every(([cluster]) => names[cluster]);
  return (
    <Check label="Use the suggested names" checked={isTaken} disabled={!offers.length} onChange={take} />
  );
}
