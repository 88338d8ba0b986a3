// One stripe a setting, with the same rows in the same order: a cluster that lasts is a solid column.
import { pairs, range } from "d3";
import type { Clusters, Setting, Settings } from "../../protocol";
import { BLANK, clusterColour } from "../palette";
import { Drawing } from "../parts/Chart";
import { Text } from "../parts/marks";
import { firstThatFits } from "../parts/text";
import { clusterName } from "../texts";
import type { ClusterProps } from "./charts";
import "./stripes.css";

interface StripesProps extends ClusterProps {
  settings: Settings;
  onPick(setting: Setting): void;
}

/** Where each stretch of equal labels starts and stops. */
const runs = (labels: Int32Array) =>
  pairs(range(labels.length + 1).filter((row) => !row || labels[row] !== labels[row - 1]));

function Stripe({ labels, clusters: { colours } }: { labels: Int32Array; clusters: Clusters }) {
  const colour = (label: number) =>
    label < 0 ? "none" : label < colours.length ? clusterColour(colours[label]) : BLANK;
  return (
    <svg
      viewBox={`0 0 ${labels.length} 1`}
      preserveAspectRatio="none"
      shape-rendering="crispEdges"
      aria-hidden="true"
    >
      {runs(labels).map(([start, stop]) => (
        <rect x={start} width={stop - start} height={1} fill={colour(labels[start])} />
      ))}
    </svg>
  );
}

export function Stripes({ settings: { own, tried, survived }, clusters, names, onPick }: StripesProps) {
  const times = survived.map((count, index) => `${clusterName(names, index)} in ${count}`);
  const label = `Of ${tried.length} other settings, each cluster comes back: ${times.join(", ")}.`;
  // A cluster goes by its name where there is room for it, and otherwise by its number.
  const headings = (width: number) =>
    runs(own).map(([start, stop]) => {
      const [from, to] = [start, stop].map((row) => (row * width) / own.length);
      const text = firstThatFits([clusterName(names, own[start]), `${own[start] + 1}`], to - from);
      return <Text text={text} x={(from + to) / 2} y={12} anchor="middle" muted />;
    });
  return (
    <div data-view="settings">
      <div class="setting help">
        <span />
        <Drawing view="headings" label={label} height={16} draw={headings} />
        Alike
      </div>
      <div class="setting">
        <strong>Your settings</strong>
        <Stripe labels={own} clusters={clusters} />
      </div>
      {tried.map((setting, index) => (
        <button
          type="button"
          class={setting.family === tried[index - 1]?.family ? "setting" : "setting first"}
          onClick={() => onPick(setting)}
        >
          <span title={setting.title}>{setting.title}</span>
          <Stripe labels={setting.labels} clusters={clusters} />
          {Math.max(0, setting.agreement).toFixed(2)}
        </button>
      ))}
    </div>
  );
}
