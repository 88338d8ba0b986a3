// A tree's lines, the support written beside them, and the keys that move along them.
import { useContext } from "preact/hooks";
import { Plot, Walker, type WalkerProps } from "../frame/pointing";
import { through } from "../parts/geometry";
import { Clipped, MUTED, Text } from "../parts/marks";
import type { Side } from "../track/side";
import { boxOf, turned } from "../track/track";
import type { TreeLayout } from "./layout";
import { type Elbow, jointOf, type PlacedTree } from "./placing";

export const SUPPORT_WIDTH = 26;
const FADED = 0.25;

export function Branches({ tree, side }: { tree: PlacedTree; side: Side }) {
  const { layout, track, elbows } = tree;
  const [ground, top] = tree.across.range();
  const cut = tree.across(side.cut ?? 0);
  const strokeOf = (node: number) => side.branchColour?.(node) ?? MUTED;
  const isFaded = (node: number) => side.selected && !side.selected[node];
  const place = (along: number, across: number) => turned(track, along, across);

  // One path a colour, since there may be thousands of lines.
  const [faded, plain] = [new Map<string, string>(), new Map<string, string>()];
  for (const { node, fromAlong, fromAcross, along, across, folded } of elbows) {
    const [colour, paths] = [strokeOf(node), isFaded(node) ? faded : plain];
    const add = (colour: string, path: string) => paths.set(colour, (paths.get(colour) ?? "") + path);
    const corner = [place(fromAlong, fromAcross), place(along, fromAcross)];
    const end = place(along, folded ? ground : across);
    if (colour !== MUTED && node !== layout.root && strokeOf(layout.parent[node]) === MUTED) {
      const change = place(along, Math.max(fromAcross, Math.min(across, cut)));
      add(MUTED, through(...corner, change));
      add(colour, through(change, end));
    } else add(colour, through(...corner, end));
  }
  function wedge({ node, along, across }: Elbow) {
    const slots = [layout.start[node] + 0.15, layout.start[node] + layout.span[node] - 0.15];
    const feet = slots.map((slot) => place(track.along(slot), ground));
    const [outline, colour] = [`${through(place(along, across), ...feet)}Z`, strokeOf(node)];
    return <path d={outline} fill={colour} stroke={colour} opacity={isFaded(node) ? FADED : undefined} />;
  }
  const weight = track.step >= 10 ? 1.6 : track.step >= 4 ? 1.3 : 1;
  return (
    <Clipped class="branches" box={boxOf(track, [ground + 1, top - 5])} stroke-width={weight}>
      <g class="lines" fill="none" stroke-linejoin="round">
        {Array.from(faded, ([colour, path]) => (
          <path stroke={colour} stroke-opacity={FADED} d={path} />
        ))}
        {Array.from(plain, ([colour, path]) => (
          <path stroke={colour} d={path} />
        ))}
      </g>
      <g fill-opacity={0.3}>{elbows.filter(({ node }) => layout.collapsed.has(node)).map(wedge)}</g>
    </Clipped>
  );
}

interface SupportProps {
  tree: PlacedTree;
  side: Side;
  support: Float64Array;
  cutLine: number;
}

/** Each branch's support, beside its stem just above the joint, where there is room for it. */
export function Support({ tree, side, support, cutLine }: SupportProps) {
  const { layout, track, across, elbows } = tree;
  const [width, height] = turned(track, SUPPORT_WIDTH, 13);
  const supportOf = (node: number) => support[node - layout.leaves];
  const shown = elbows.filter(
    (elbow) =>
      elbow.node !== layout.root &&
      supportOf(elbow.node) >= 0 &&
      // With no level cut, the branches outside the clusters are noise, and their support says nothing.
      (side.cut !== null || side.branchColour?.(elbow.node)) &&
      layout.span[elbow.node] * track.step >= 2 * width &&
      elbow.across - Math.max(elbow.fromAcross, across.range()[1]) >= height &&
      (cutLine > elbow.across || cutLine < elbow.across - height) &&
      elbow.along > track.from + 12 &&
      elbow.along < track.to - width,
  );
  const isLevel = track.direction === "x";
  return (
    <g class="support" font-size={9.5} fill={MUTED} text-anchor={isLevel ? "start" : "end"}>
      {shown.map(({ node, along, across }) => {
        const [x, y] = turned(track, along, across);
        return <Text text={supportOf(node).toFixed(2)} x={x + (isLevel ? 3 : -3)} y={y - 3.5} />;
      })}
    </g>
  );
}

/** The branch beside `node`, as near to its size as the tree allows. */
function neighbour({ tips, start, span, parent, size }: TreeLayout, node: number, side: -1 | 1): number {
  let next = tips[side < 0 ? start[node] - 1 : start[node] + span[node]];
  if (next === undefined) return node;
  const holdsNode = (branch: number) =>
    start[branch] <= start[node] && start[node] < start[branch] + span[branch];
  while (size[next] < size[node] && !holdsNode(parent[next])) next = parent[next];
  return next;
}

type TreeWalkerProps = Pick<WalkerProps<number>, "label" | "box" | "target"> & { tree: PlacedTree };

/** Moving about a tree with the arrow keys. */
export function TreeWalker({ tree, ...walker }: TreeWalkerProps) {
  const { viewport } = useContext(Plot);
  const { layout, track } = tree;
  const { root, leaves, parent, first, collapsed, position, tips, height } = layout;
  const [up, down, back, on] =
    track.direction === "x" ? ["Up", "Down", "Left", "Right"] : ["Left", "Right", "Up", "Down"];
  function moved(node: number, key: string) {
    const next = {
      [`Arrow${up}`]: node === root ? node : parent[node],
      [`Arrow${down}`]: node < leaves || collapsed.has(node) ? node : first[node],
      [`Arrow${back}`]: neighbour(layout, node, -1),
      [`Arrow${on}`]: neighbour(layout, node, 1),
    }[key];
    if (next !== undefined) viewport.reveal(track.direction, position[next] / tips.length);
    return next;
  }
  const place = (node: number) => jointOf(tree, node);
  return <Walker key={`${root} ${height[root]}`} start={root} moved={moved} place={place} {...walker} />;
}
