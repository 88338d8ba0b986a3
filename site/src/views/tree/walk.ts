// Moving about a tree with the arrow keys.
import type { Frame } from "../parts/frame";
import type { Group } from "../parts/marks";
import { adds, keyboardRegion, type Pointing, type Target } from "../parts/pointing";
import type { Viewport } from "../parts/viewport";
import { jointOf, type PlacedTree } from "./branches";
import { isTip, type TreeLayout } from "./layout";

interface Walk {
  frame: Frame;
  viewport: Viewport;
  pointing: Pointing;
  label: string;
  tree(): PlacedTree | null | undefined;
  target(node: number): Target;
}

/** The branch beside `node`, as near to its size as the tree allows. */
function neighbour(layout: TreeLayout, node: number, side: -1 | 1): number {
  const { tips, start, span, parent, size } = layout;
  let next = tips[side < 0 ? start[node] - 1 : start[node] + span[node]];
  if (next === undefined) return node;
  const holdsNode = (branch: number) =>
    start[branch] <= start[node] && start[node] < start[branch] + span[branch];
  while (size[next] < size[node] && !holdsNode(parent[next])) next = parent[next];
  return next;
}

/** A stop for the Tab key, with a cursor that shows what hovering would. Enter acts as a click. */
export function walkTree({ frame, viewport, pointing, label, tree, target }: Walk): Group {
  let cursor = -1;
  let walked: Float64Array | undefined;

  function show(placed: PlacedTree) {
    viewport.reveal(placed.track.direction, placed.layout.position[cursor] / placed.layout.tips.length);
    frame.draw();
    const shown = target(cursor);
    pointing.show(shown, ...jointOf(tree() ?? placed, cursor));
    frame.announce([shown.tip.title, ...(shown.tip.lines ?? [])].join(". "));
  }
  function current(): PlacedTree | null | undefined {
    const placed = tree();
    if (!placed) return placed;
    const { layout } = placed;
    if (walked?.at(-1) !== layout.height.at(-1) || walked?.length !== layout.height.length)
      cursor = layout.root;
    walked = layout.height;
    return placed;
  }

  const region = keyboardRegion(frame, label, (event) => {
    const placed = current();
    if (!placed) return;
    const { layout, track } = placed;
    const arrows =
      track.direction === "x" ? ["Up", "Down", "Left", "Right"] : ["Left", "Right", "Up", "Down"];
    const arrow = arrows.findIndex((name) => event.key === `Arrow${name}`);
    if (event.key === "Enter" || event.key === " ") target(cursor).pick?.(adds(event));
    else if (arrow === 0) cursor = cursor === layout.root ? cursor : layout.parent[cursor];
    else if (arrow === 1) cursor = isTip(layout, cursor) ? cursor : layout.first[cursor];
    else if (arrow > 1) cursor = neighbour(layout, cursor, arrow === 2 ? -1 : 1);
    else return;
    event.preventDefault();
    event.stopPropagation();
    if (arrow >= 0) show(placed);
  });
  return region
    .on("focus", () => {
      const placed = current();
      if (placed) pointing.show(target(cursor), ...jointOf(placed, cursor));
    })
    .on("blur", () => pointing.show(null));
}
