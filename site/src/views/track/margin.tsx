// All that runs along a side: its tree, the band of its clusters, strips, flags and names. A dendrogram is one
// margin, and a heatmap is two, with its cells between their strips and their names.
import { useContext, useLayoutEffect } from "preact/hooks";
import { Plot, type Pointer, type Target } from "../frame/pointing";
import { counted } from "../numbers";
import { at, type Span } from "../parts/geometry";
import { Text } from "../parts/marks";
import { Branches, TreeWalker } from "../tree/branches";
import { branchAt, jointOf, type PlacedTree } from "../tree/placing";
import { BAND, Band, Flags, Strips } from "./bands";
import { Labels, LEAST_LABEL_STEP, labelRoom } from "./Labels";
import { labelsOf, type Side } from "./side";
import { boxOf, lying, type Track, turned } from "./track";

/** A side, placed on a sheet. */
export interface Margin {
  side: Side;
  track: Track;
  tree: PlacedTree | null;
  /** Across the track: where the band starts, and where the flags and names lie. */
  band: number;
  names: Span;
  /** Along the track: the edge of the sheet. */
  edge: number;
  /** The leaves have pictures in place of names. */
  pictured?: boolean;
}

export const HINT_ROOM = 20;
const SOUGHT_STEP = 16;
const SHADE = { fill: "var(--accent)", "fill-opacity": 0.12 };

export const flagRoom = ({ matched, doubted }: Side) => (matched || doubted ? 9 : 0);

/** The room that the names want, up to `most`; or 0 if none can be written. */
export function nameRoom(side: Side, track: Track, most: number): number {
  const hasLabels = track.step >= LEAST_LABEL_STEP || side.matched || side.layout?.collapsed.size;
  return hasLabels ? labelRoom(track, side.widest, most) : 0;
}

export function MarginMarks({ margin, onPaper }: { margin: Margin; onPaper: boolean }) {
  const { side, track, tree, band, names, edge, pictured } = margin;
  const [near, far] = [names[0] + flagRoom(side), names[1]];
  const labels = pictured ? [] : labelsOf(side, track);
  const count = counted(side.layout?.collapsed.size ? side.layout.leaves : track.items.length, side.noun);
  const hint = onPaper ? count : `${count}. Zoom in to read their names.`;
  const hasHint = !pictured && !labels.length && far - near >= HINT_ROOM;
  const middle = lying(track, (track.from + track.to) / 2, near + 15);
  return (
    <g class={`${side.noun}-margin`}>
      {tree && <Branches tree={tree} side={side} />}
      {side.clusters && <Band track={track} near={band} clusters={side.clusters} />}
      <Strips track={track} near={side.clusters ? band + BAND + 3 : band} strips={side.strips} edge={edge} />
      <Flags track={track} near={names[0] + 5} side={side} />
      <Labels class="labels" track={track} across={[near, far]} widest={side.widest} labels={labels} />
      {hasHint && <Text class="hint" text={hint} {...middle} anchor="middle" muted />}
    </g>
  );
}

/** A node of the margin's tree, shaded from its joint outwards. */
export function nodeTarget({ side, track, tree, names, pictured }: Margin, node: number): Target {
  const { leaves, start, span } = (tree as PlacedTree).layout;
  const joint = jointOf(tree as PlacedTree, node);
  const across: Span = [turned(track, ...joint)[1] - 3, names[pictured ? 0 : 1]];
  const highlight = [
    <rect {...boxOf(track, across, [start[node], start[node] + span[node]])} {...SHADE} />,
    <circle transform={at(...joint)} r={3.5} fill="var(--ink)" />,
  ];
  return { ...(node < leaves ? side.itemTarget(node) : side.branchTarget(node)), highlight };
}

export function findInMargin(margin: Margin, pointer: Pointer): Target | null {
  const { side, track, tree, band, names } = margin;
  const [along, across] = turned(track, pointer.x, pointer.y);
  if (along < track.from || along > track.to || across > names[0] + side.widest + 14) return null;
  if (across < band) {
    const node = tree ? branchAt(tree, pointer) : -1;
    return node < 0 ? null : nodeTarget(margin, node);
  }
  const slot = track.slotAt(along);
  const item = track.items[slot];
  const cluster = side.clusters?.of(item) ?? -1;
  const isBranch = side.layout?.collapsed.has(item);
  // A collapsed branch in no one cluster holds several, and is not unusual.
  const isOnBand = across <= band + BAND && (cluster >= 0 || !isBranch);
  if (isOnBand && side.clusters?.target) return side.clusters.target(cluster);
  if (isBranch) return nodeTarget(margin, item);
  const box = boxOf(track, [band, names[1]], [slot, slot + 1]);
  return { ...side.itemTarget(item), highlight: <rect {...box} {...SHADE} stroke="var(--accent)" /> };
}

/** The keys for the tree, under `label`, and the zoom to a search's hit. */
export function MarginControls({ margin, label }: { margin: Margin; label: string }) {
  const { viewport } = useContext(Plot);
  const { side, track, tree, band, pictured } = margin;
  const { direction, items, from, to, step } = track;
  useLayoutEffect(() => {
    if (!side.hits?.length) return;
    // A hit may be hidden in a collapsed branch.
    const slot = side.layout?.collapsed.size ? side.layout.start[side.hits[0]] : items.indexOf(side.hits[0]);
    const [middle, half] = [(slot + 0.5) / items.length, (to - from) / SOUGHT_STEP / items.length / 2];
    if (step >= (pictured ? 4 : LEAST_LABEL_STEP)) viewport.reveal(direction, middle);
    else viewport.show(direction, [middle - half, middle + half]);
  }, [side.hits]);
  const target = (node: number) => nodeTarget(margin, node);
  return tree && <TreeWalker tree={tree} label={label} box={boxOf(track, [0, band])} target={target} />;
}
