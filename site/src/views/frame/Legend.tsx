// A legend is a list of keys. On screen it is HTML, so that it wraps and takes focus; on paper it is SVG.
import { range } from "d3";
import type { ComponentChildren } from "preact";
import { counted, formatCount, formatValue } from "../numbers";
import { at } from "../parts/geometry";
import { Text } from "../parts/marks";
import { fitText, textWidth } from "../parts/text";
import { adds } from "./pointing";

export interface Entry {
  label: string;
  /** By default, that of the text. */
  colour?: string;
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
const [RAMP_WIDTH, LINE, GAP] = [110, 19, 14];

const isShown = ({ ramp, entries }: Key) => ramp || entries.length > 0;

function Swatch({ shape = "M-5,-5h10v10h-10Z", colour = "var(--ink)", hollow }: Entry) {
  const paint = hollow ? { fill: "none", stroke: colour, "stroke-width": 1.3 } : { fill: colour };
  return <path d={shape} {...paint} />;
}

/** The colours between their two ends, around the line y = 0. */
function drawnRamp({ colour, domain, clipped }: Ramp) {
  const [low, high] = domain.map((end, side) => {
    const text = formatValue(Math.abs(end) < 100 ? Number(end.toPrecision(3)) : end);
    return clipped?.[side] ? `${side ? "≥" : "≤"} ${text}` : text;
  });
  const start = textWidth(low) + 8;
  // Each lies under the next, so that no seam shows.
  const steps = range(0, RAMP_WIDTH - 2, 2).map((x) => (
    <rect x={start + x} y={-5} width={4} height={10} fill={colour(x / (RAMP_WIDTH - 4))} />
  ));
  const marks = (
    <>
      <Text text={low} y={4} />
      {steps}
      <Text text={high} x={start + RAMP_WIDTH + 6} y={4} />
    </>
  );
  return { marks, width: start + RAMP_WIDTH + 8 + textWidth(high) };
}

export function Legend({ keys }: { keys: Key[] }) {
  const hasButtons = keys.some(({ entries }) => entries.some(({ onPick }) => onPick));
  return (
    // A legend that scrolls must be within the keyboard's reach.
    // biome-ignore lint/a11y/useSemanticElements: it is no form
    <div class="figure-legend" role="group" aria-label="Legend" tabIndex={hasButtons ? undefined : 0}>
      {keys.filter(isShown).map(({ title, ramp, entries, more, ofClusters }) => {
        const bar = ramp && drawnRamp(ramp);
        return (
          <div class={ofClusters ? "of-clusters" : undefined}>
            {title && <b>{fitText(title, 220)}</b>}
            {bar && (
              // biome-ignore lint/a11y/noSvgWithoutTitle: its two ends are text
              <svg class="key-ramp" width={bar.width} viewBox={`0 -12 ${bar.width} 24`}>
                {bar.marks}
              </svg>
            )}
            {entries.map((entry) => (
              <LegendEntry {...entry} />
            ))}
            {!!more && <small>and {formatCount(more)} more</small>}
          </div>
        );
      })}
    </div>
  );
}

function LegendEntry(entry: Entry) {
  const { label, count, help, onPick, picked } = entry;
  const Tag = onPick ? "button" : "span";
  const button = onPick && { "aria-pressed": !!picked, onClick: (event: MouseEvent) => onPick(adds(event)) };
  return (
    <Tag class="key-entry" title={help} {...button}>
      <svg viewBox="-8 -8 16 16" aria-hidden="true">
        <Swatch {...entry} />
      </svg>
      <span class="key-label clip">{label.slice(0, 100)}</span>
      {count !== undefined && <small title={counted(count, "row")}> ({formatCount(count)})</small>}
    </Tag>
  );
}

/** Leaves off the last entries of the longest keys, until it is no taller than `room`. */
export function legendOnPaper(keys: Key[], width: number, room: number) {
  for (let most = MOST_ENTRIES + 1; ; most--) {
    const legend = inLines(keys.filter(isShown), width, most);
    if (legend.height <= room || most <= FEWEST_ENTRIES) return legend;
  }
}

/** In lines no wider than `width`, each long key on a new line. */
function inLines(keys: Key[], width: number, most: number) {
  const items: ComponentChildren[] = [];
  let [x, y] = [0, 0];
  function add(item: { marks: ComponentChildren; width: number }) {
    if (x && x + item.width > width) [x, y] = [0, y + LINE];
    items.push(<g transform={at(Math.round(x), y + LINE / 2)}>{item.marks}</g>);
    x += item.width + GAP;
  }
  for (const { title = "", ramp, entries, more: unlisted = 0 } of keys) {
    const [heading, bar] = [fitText(title, width / 2), ramp && drawnRamp(ramp)];
    const headingWidth = 1.1 * textWidth(heading);
    const hasRoom = x < width / 2 && x + headingWidth + (bar?.width ?? 0) + 2 * GAP <= width;
    if (x) [x, y] = entries.length <= FEWEST_ENTRIES && hasRoom ? [x + GAP, y] : [0, y + LINE];
    if (heading) add({ marks: <Text text={heading} y={4} bold />, width: headingWidth });
    if (bar) add(bar);
    for (const entry of entries.slice(0, most)) {
      const count = entry.count === undefined ? "" : ` (n = ${formatCount(entry.count)})`;
      const text = fitText(entry.label, width - 120) + count;
      const marks = <g transform={at(6, 0)}>{[<Swatch {...entry} />, <Text text={text} x={12} y={4} />]}</g>;
      add({ marks, width: 18 + textWidth(text) });
    }
    const more = unlisted + Math.max(0, entries.length - most);
    if (more) add({ marks: <Text text={`and ${formatCount(more)} more`} y={4} />, width: 100 });
  }
  return { items, height: x && y + LINE };
}
