// One stripe a setting, with the same rows in the same order: a cluster that lasts is a solid column.
import { pairs, range, select } from "d3";
import type { Setting, Settings } from "../../protocol";
import { BLANK, clusterColour } from "../palette";
import type { Group } from "../parts/marks";
import { clusterName } from "../texts";
import type { View } from "../view";
import type { ClusterProps } from "./chart";
import "./settings.css";

export interface SettingsProps extends ClusterProps {
  settings: Settings;
  /** Makes each setting a button. */
  onPick?(setting: Setting): void;
}

/** Where each stretch of equal labels starts and stops. */
function runs(labels: Int32Array): [number, number][] {
  return pairs(range(labels.length + 1).filter((row) => !row || labels[row] !== labels[row - 1]));
}

function drawStripe(row: Group, labels: Int32Array, { clusters }: ClusterProps): void {
  row
    .append("svg")
    .attr("viewBox", `0 0 ${labels.length} 1`)
    .attr("preserveAspectRatio", "none")
    .attr("shape-rendering", "crispEdges")
    .attr("aria-hidden", true)
    .selectAll("rect")
    .data(runs(labels).filter(([start]) => labels[start] >= 0))
    .join("rect")
    .attr("x", ([start]) => start)
    .attr("width", ([start, stop]) => stop - start)
    .attr("height", 1)
    .attr("fill", ([start]) =>
      labels[start] < clusters.colours.length ? clusterColour(clusters.colours[labels[start]]) : BLANK,
    );
}

function drawHead(figure: Group, props: SettingsProps): void {
  const { settings, names } = props;
  const head = figure.append("div").attr("class", "setting setting-head");
  head.append("span");
  head
    .append("span")
    .attr("class", "setting-clusters")
    .selectAll("span")
    .data(runs(settings.own))
    .join("span")
    .style("flex", ([start, stop]) => `${stop - start} 0 0`)
    .each(([start, stop], index, nodes) => {
      const cluster = settings.own[start];
      const label = select(nodes[index]).classed("setting-roomy", stop - start > settings.own.length / 7);
      label.append("span").text(clusterName(names, cluster));
      label.append("span").text(cluster + 1);
    });
  head.append("span").text("Alike");
  const present = figure.append("div").attr("class", "setting");
  present.append("strong").text("Your settings");
  drawStripe(present, settings.own, props);
}

export function mountSettings(root: HTMLElement): View<SettingsProps> {
  root.dataset.view = "settings";
  const figure = select(root).append("div").attr("role", "group");
  const head = figure.append("div");
  const body = figure.append("div");
  let latest: SettingsProps;
  return {
    update(props) {
      latest = props;
      const { tried, survived } = props.settings;
      const times = survived.map((count, index) => `${clusterName(props.names, index)} in ${count}`);
      figure.attr(
        "aria-label",
        `Of ${tried.length} other settings, each cluster comes back: ${times.join(", ")}.`,
      );
      head.selectChildren().remove();
      drawHead(head, props);
      // Rows are kept as more arrive, so that one with the focus keeps it.
      body
        .selectChildren<HTMLElement, Setting>()
        .data(tried, ({ title }) => title)
        .join(props.onPick ? "button" : "div")
        .attr("type", props.onPick ? "button" : null)
        .attr("class", "setting")
        .classed("setting-first", ({ family }, index) => family !== tried[index - 1]?.family)
        .on("click", (_, setting) => latest.onPick?.(setting))
        .each((setting, index, nodes) => {
          const row = select(nodes[index]);
          row.selectChildren().remove();
          row.append("span").attr("title", setting.title).text(setting.title);
          drawStripe(row, setting.labels, props);
          row.append("span").text(Math.max(0, setting.agreement).toFixed(2));
        });
    },
    destroy() {
      figure.remove();
      delete root.dataset.view;
    },
  };
}
