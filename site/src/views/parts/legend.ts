// A legend is a list of keys. On screen it is HTML, so that it wraps and takes focus; on paper it is SVG.
import { range, select } from "d3";
import { counted, formatCount, formatValue } from "../numbers";
import { fitText, type Group, layer, textWidth } from "./marks";
import { adds } from "./pointing";

export interface Entry {
  label: string;
  colour: string;
  /** Path data around the origin; a square by default. */
  shape?: string;
  hollow?: boolean;
  count?: number;
  /** More about the entry, shown on hover. */
  help?: string;
  /** Makes the entry a button. `add` is true if Shift or Ctrl was held. */
  onPick?(add: boolean): void;
  picked?: boolean;
}

export interface Ramp {
  /** The colour at a fraction of the way from one end of `domain` to the other. */
  colour(fraction: number): string;
  domain: [number, number];
  /** Whether values lie beyond each end, and take its colour. */
  clipped?: [boolean, boolean];
}

export interface Key {
  title?: string;
  ramp?: Ramp;
  entries: Entry[];
  /** How many entries were left off. */
  more?: number;
  /** A page that lists the clusters beside the figure hides this key. */
  ofClusters?: boolean;
}

/** Nobody reads a longer key, and a cut can make a cluster of every row. */
export const MOST_ENTRIES = 30;
const FEWEST_ENTRIES = 3;

const SQUARE = "M-5,-5h10v10h-10Z";
const RAMP_WIDTH = 110;
const RAMP_STEPS = 55;

function drawSwatch(parent: Group, { shape, colour, hollow }: Entry): Group {
  return layer(parent, "swatch", "path")
    .attr("d", shape ?? SQUARE)
    .attr("fill", hollow ? "none" : colour)
    .attr("stroke", hollow ? colour : null)
    .attr("stroke-width", hollow ? 1.3 : null);
}

function rampEnds({ domain, clipped }: Ramp): [string, string] {
  const [low, high] = domain.map((end) =>
    formatValue(Math.abs(end) < 100 ? Number(end.toPrecision(3)) : end),
  );
  return [clipped?.[0] ? `≤ ${low}` : low, clipped?.[1] ? `≥ ${high}` : high];
}

function drawRamp(parent: Group, ramp: Ramp): void {
  const step = RAMP_WIDTH / RAMP_STEPS;
  parent
    .selectAll("rect")
    .data(range(RAMP_STEPS))
    .join("rect")
    .attr("x", (index) => index * step)
    .attr("width", (index) => (index < RAMP_STEPS - 1 ? 2 * step : step))
    .attr("height", 10)
    .attr("fill", (index) => ramp.colour(index / (RAMP_STEPS - 1)));
}

/** Shows `keys` in a frame's head. */
export function showLegend(head: Group, keys: Key[]): void {
  const legend = layer(head, "figure-legend", "div").attr("role", "group").attr("aria-label", "Legend");
  legend
    .selectChildren("div")
    .data(keys.filter((key) => key.ramp || key.entries.length))
    .join("div")
    .classed("of-clusters", (key) => !!key.ofClusters)
    .each((key, index, nodes) => showKey(select(nodes[index]), key));
  // A legend that scrolls must be within the keyboard's reach.
  legend.attr("tabindex", legend.select("button").empty() && keys.length ? 0 : null);
}

function showKey(row: Group, { title, ramp, entries, more }: Key): void {
  layer(row, "key-title", "span").text(fitText(title ?? "", 220));
  const bar = layer(row, "key-ramp", "span");
  bar.selectChildren().remove();
  if (ramp) {
    const [low, high] = rampEnds(ramp);
    bar.append("span").text(low);
    bar.append("svg").attr("width", RAMP_WIDTH).attr("height", 10).call(drawRamp, ramp);
    bar.append("span").text(high);
  }
  const last = layer(row, "key-more", "span").text(more ? `and ${formatCount(more)} more` : "");
  row
    .selectChildren<HTMLElement, Entry>(".key-entry")
    .data(entries, (entry, index) => `${index} ${!entry.onPick}`)
    .join((enter) =>
      enter.insert(
        (entry) => document.createElement(entry.onPick ? "button" : "span"),
        () => last.node(),
      ),
    )
    .attr("class", "key-entry")
    .attr("type", (entry) => (entry.onPick ? "button" : null))
    .attr("aria-pressed", (entry) => (entry.onPick ? String(!!entry.picked) : null))
    .attr("title", (entry) => entry.help ?? null)
    .on("click", (event: MouseEvent, entry) => entry.onPick?.(adds(event)))
    .each((entry, index, nodes) => {
      const item = select(nodes[index]);
      drawSwatch(
        layer(item, "key-swatch", "svg").attr("viewBox", "-8 -8 16 16").attr("aria-hidden", true),
        entry,
      );
      layer(item, "key-label", "span").text(entry.label.slice(0, 100));
      layer(item, "key-count", "span")
        .text(entry.count === undefined ? "" : ` (${formatCount(entry.count)})`)
        .attr("title", entry.count === undefined ? null : counted(entry.count, "row"));
    });
}

/** Leaves off the last entries of the longest keys, until it is no taller than `room`. Returns the height used. */
export function drawLegend(parent: Group, keys: Key[], width: number, room: number): number {
  for (let most = MOST_ENTRIES + 1; ; most--) {
    parent.selectChildren().remove();
    const height = drawKeys(parent, keys, width, most);
    if (height <= room || most <= FEWEST_ENTRIES) return height;
  }
}

/** In lines no wider than `width`, each long key on a new line. */
function drawKeys(parent: Group, keys: Key[], width: number, most: number): number {
  const LINE = 19;
  let [x, y] = [0, 0];
  function next(room: number): Group {
    if (x && x + room > width) [x, y] = [0, y + LINE];
    const item = parent.append("g").attr("transform", `translate(${Math.round(x)},${y + LINE / 2})`);
    x += room + 14;
    return item;
  }
  const write = (item: Group, text: string, left = 0) =>
    item.append("text").attr("x", left).attr("y", 4).text(text);

  for (const { title, ramp, entries, more: unlisted = 0 } of keys) {
    const more = unlisted + Math.max(0, entries.length - most);
    if (!ramp && !entries.length) continue;
    const sharesLine = entries.length <= FEWEST_ENTRIES && x < width / 2;
    if (x) [x, y] = sharesLine ? [x + 14, y] : [0, y + LINE];
    if (title) {
      const text = fitText(title, width / 2);
      write(next(1.1 * textWidth(text)), text).attr("font-weight", 600);
    }
    if (ramp) {
      const [low, high] = rampEnds(ramp);
      const start = textWidth(low) + 6;
      const item = next(start + RAMP_WIDTH + 6 + textWidth(high));
      write(item, low);
      item.append("g").attr("transform", `translate(${start},-5)`).call(drawRamp, ramp);
      write(item, high, start + RAMP_WIDTH + 6);
    }
    for (const entry of entries.slice(0, most)) {
      const count = entry.count === undefined ? "" : ` (n = ${formatCount(entry.count)})`;
      const text = fitText(entry.label, width - 120) + count;
      const item = next(18 + textWidth(text));
      drawSwatch(item, entry).attr("transform", "translate(6,0)");
      write(item, text, 18);
    }
    if (more) write(next(100), `and ${formatCount(more)} more`);
  }
  return x && y + LINE;
}
