// The tree, with a true height axis and a cut line to drag. This file holds its state and input;
// tree/drawing.ts holds its picture.

import type { Shading, Tree } from "../protocol";
import {
  clusterKey,
  clusterTarget,
  countFlags,
  describeClusters,
  doubtfulEntries,
  flagsOf,
  pick,
  pointTarget,
} from "./clusters";
import { counted, formatValue } from "./numbers";
import { changed, cover, createFrame } from "./parts/frame";
import { LEAST_LABEL_STEP, widestName } from "./parts/labels";
import { type Key, showLegend } from "./parts/legend";
import { contains, type Group, place } from "./parts/marks";
import { type Target, trackPointer } from "./parts/pointing";
import { colourStrips } from "./parts/strips";
import { BAND, boxOf, turned } from "./parts/track";
import { createViewport, type Direction, type Span } from "./parts/viewport";
import { onPaper } from "./save";
import { pointName } from "./texts";
import { type Action, createActions } from "./tree/actions";
import { branchAt, highlightBranch, jointOf } from "./tree/branches";
import { createCutHandle } from "./tree/cut";
import { type Drawn, drawDendrogram, heightTitle, leafPixels, type Scene } from "./tree/drawing";
import { flagBranches, layoutOf, leavesOf, toggled, withCollapsed } from "./tree/layout";
import { cardAt, LARGEST_PICTURE } from "./tree/pictures";
import { branchTip } from "./tree/tip";
import { walkTree } from "./tree/walk";
import type { ResultProps, RowProps, SavableView } from "./view";

export interface DendrogramProps extends ResultProps, RowProps {
  /** Without it, the cut line cannot be moved. */
  onCut?(height: number): void;
  /** One number a merge, from 0 to 1; NaN if unknown. */
  support?: Float64Array | null;
  strips?: Shading[];
  /** The nodes drawn as one wedge. Without it, the figure keeps its own. */
  collapsed?: readonly number[];
  onCollapse?(collapsed: readonly number[]): void;
}

export function mountDendrogram(root: HTMLElement): SavableView<DendrogramProps> {
  let props: DendrogramProps;
  let scene: Scene;
  let drawn: Drawn | undefined;
  let direction: Direction = "x";
  let flipped: readonly number[] = [];
  let collapsed: readonly number[] = [];
  /** The branch whose buttons are showing. */
  let active = -1;
  /** A leaf to bring into view at the next draw, when the figure's size is known. */
  let sought = -1;

  const frame = createFrame(root, "dendrogram", (sheet) => {
    if (!scene) return;
    const { layout } = scene;
    // Level labels read best, so leaves run down the side if all fit there, or the figure is tall.
    const fitsDown = !props.picture && layout.leaves * 12 < root.clientHeight - 100;
    direction = fitsDown || root.clientWidth < root.clientHeight ? "y" : "x";
    const [from, to] = leafPixels(scene, direction, sheet);
    const slotsAcross = (step: number) => (to - from) / step;
    const most = layout.tips.length / slotsAcross(props.picture ? LARGEST_PICTURE + 20 : 32);
    viewport.fit(
      direction === "x"
        ? { left: from, top: 0, width: to - from, height: sheet.height }
        : { left: 0, top: from, width: sheet.width, height: to - from },
      { x: 1, y: 1, [direction]: most },
    );
    if (sought >= 0) seek(slotsAcross(props.picture ? 4 : LEAST_LABEL_STEP), slotsAcross(16));

    pointing.show(null);
    drawn = drawDendrogram(sheet, scene, direction, viewport.span(direction));
    cover(walker, boxOf(drawn.track, [0, drawn.far]));
    const settled = scene.cut === scene.tree.cut_height;
    cutHandle.place(
      props.onCut && scene.tree.cut_height !== null ? drawn : null,
      scene.cut,
      settled ? props.analysis.clusters.count : null,
    );
    showActions(active < 0 ? [] : actionsFor(active), active < 0 ? undefined : jointOf(drawn, active));
  });
  const viewport = createViewport(frame);
  const pointing = trackPointer(frame, find, () => {
    activate(-1);
    props.onSelect(null);
  });
  const cutHandle = createCutHandle(frame, (height) => {
    scene.cut = height;
    frame.drawFor(scene.layout.leaves);
    props.onCut?.(height);
  });
  const label = "Tree. Arrow keys move between branches, Enter selects one, plus and minus zoom.";
  const walker = walkTree({ frame, viewport, pointing, label, tree: () => drawn, target: nodeTarget });
  const showActions = createActions(frame);

  /** Zooms to `comfortable` slots around the sought leaf, unless no more than `legible` are in view. */
  function seek(legible: number, comfortable: number) {
    const { start, tips } = scene.layout;
    const [low, high] = viewport.span(direction);
    const middle = (start[sought] + 0.5) / tips.length;
    const half = comfortable / tips.length / 2;
    if ((high - low) * tips.length <= legible) viewport.reveal(direction, middle);
    else viewport.show(direction, [middle - half, middle + half]);
    sought = -1;
  }

  function activate(node: number) {
    if (node === active) return;
    active = node;
    frame.drawSoon();
  }

  function rearrange() {
    scene.layout = withCollapsed(layoutOf(scene.tree, flipped), collapsed);
    frame.drawFor(scene.layout.leaves);
  }

  function actionsFor(node: number): Action[] {
    const zoom = () => {
      const { start, span, tips } = scene.layout;
      viewport.show(
        direction,
        [-0.04, 1.04].map((end) => (start[node] + end * span[node]) / tips.length) as Span,
      );
      frame.draw();
    };
    const flip = () => {
      flipped = toggled(flipped, node);
      rearrange();
      props.onFlip?.(flipped);
    };
    const collapse = () => {
      collapsed = toggled(collapsed, node);
      rearrange();
      props.onCollapse?.(collapsed);
    };
    return [
      { label: collapsed.includes(node) ? "Expand" : "Collapse", run: collapse },
      ...(collapsed.includes(node)
        ? []
        : [
            { label: "Flip", run: flip },
            { label: "Zoom to fit", run: zoom },
          ]),
    ];
  }

  function nodeTarget(node: number): Target {
    const { layout } = scene;
    const highlight = (group: Group) => {
      if (!drawn) return;
      const card = drawn.cards.find((card) => card.node === node);
      highlightBranch(group, drawn, node, drawn.cards.length ? drawn.band + BAND : drawn.far);
      if (card) group.append("rect").call(place, card.box).attr("rx", 4).attr("class", "figure-outline");
    };
    if (node < layout.leaves) {
      const lines = scene.strips.map((strip) => strip.describe(node));
      return { ...pointTarget(props, node, lines), highlight };
    }
    const support = props.support?.[node - layout.leaves] ?? Number.NaN;
    const more =
      support >= 0 ? [`Support ${support.toFixed(2)}: its mean overlap with a branch after resampling`] : [];
    return {
      tip: branchTip(props, layout, node, more),
      highlight,
      pick(add) {
        const again = node === active;
        const flags = flagsOf(leavesOf(layout, node), layout.leaves);
        if (again || add) pick(props, flags, add);
        else props.onSelect(flags);
        activate(again || add ? -1 : node);
      },
    };
  }

  function find(x: number, y: number, reach: number): Target | null {
    if (!drawn || drawn.layout !== scene.layout) return null;
    const { track, band, cards, far } = drawn;
    const tip = track.items[track.slotAt(turned(track, x, y)[0])];
    const cluster = scene.tree.node_clusters[tip];
    if (contains(boxOf(track, [band, band + BAND]), x, y) && cluster >= 0)
      return clusterTarget(props, cluster);
    const onLabel = !cards.length && contains(boxOf(track, [band, far]), x, y);
    const node = onLabel ? tip : (cardAt(cards, x, y)?.node ?? branchAt(drawn, x, y, reach));
    return node < 0 ? null : nodeTarget(node);
  }

  function keys(): Key[] {
    const current = () => props;
    const marks = doubtfulEntries(current);
    if (props.support) {
      marks.push({
        label: "Branch support",
        help: "From 0 to 1: how much of a branch comes back together when the rows are resampled (mean Jaccard)",
        colour: "var(--muted)",
        shape: "M0,-6V0M-5,6V0H5V6",
        hollow: true,
      });
    }
    return [clusterKey(current), { entries: marks }, ...scene.strips.map(({ key }) => key)];
  }

  function description(): string {
    const { layout, tree, strips } = scene;
    return [
      `Dendrogram of ${counted(layout.leaves, "row")}${props.picture ? ", with a picture at each leaf" : ""}.`,
      `${heightTitle(props)} runs from 0 to ${formatValue(layout.peak[layout.root])}.`,
      ...(strips.length ? [`Strips show ${strips.map(({ key }) => key.title).join(", ")}.`] : []),
      `${tree.cut_height === null ? "It holds" : `It is cut at ${formatValue(tree.cut_height)} into`} ${describeClusters(props)}`,
    ].join(" ");
  }

  return {
    update(next) {
      const before = props as DendrogramProps | undefined;
      props = next;
      if (scene) scene.props = next;
      const differs = (...names: (keyof DendrogramProps)[]) => changed(before, next, ...names);
      const marks = ["names", "selection", "doubtful", "matches", "support", "picture"] as const;
      const reordered = differs("flipped", "collapsed");
      if (!reordered && !differs("analysis", "strips", ...marks) && !before?.onCut === !next.onCut) return;

      const tree = next.analysis.tree as Tree;
      const fresh = tree.key !== scene?.tree.key;
      if (fresh) {
        [flipped, collapsed, active] = [[], [], -1];
        viewport.reset();
      }
      if (fresh || reordered) {
        const leaves = next.analysis.labels.length;
        flipped = next.flipped ?? flipped;
        collapsed = (next.collapsed ?? collapsed).filter((node) => node >= leaves && node < 2 * leaves - 1);
      }
      const layout = fresh || reordered ? withCollapsed(layoutOf(tree, flipped), collapsed) : scene.layout;
      const branches = (flags?: Uint8Array | null) =>
        flags?.includes(1) ? flagBranches(layout, flags) : null;
      const matches = next.matches?.length ? next.matches : null;
      const renamed = fresh || before?.analysis.names?.utf8.length !== next.analysis.names?.utf8.length;
      scene = {
        props,
        tree,
        layout,
        strips: differs("strips") || fresh ? colourStrips(next.strips ?? []) : scene.strips,
        selected: fresh || differs("selection") ? branches(next.selection) : scene.selected,
        doubted: fresh || differs("doubtful") ? branches(next.doubtful) : scene.doubted,
        matched:
          fresh || differs("matches") ? branches(matches && flagsOf(matches, layout.leaves)) : scene.matched,
        widestName: renamed
          ? widestName(layout.leaves, (leaf) => pointName(next.analysis, leaf))
          : scene.widestName,
        cut: fresh || (differs("analysis") && !cutHandle.dragging()) ? (tree.cut_height ?? 0) : scene.cut,
      };
      if (matches && differs("matches")) sought = matches[0];
      if (active >= 0 && differs("selection") && countFlags(next.selection) !== layout.size[active])
        active = -1;
      if (active >= 0 && differs("selection") && !scene.selected?.[active]) active = -1;
      showLegend(frame.head, keys());
      frame.describe(description());
      frame.drawFor(layout.leaves);
    },
    toSvg(size = {}) {
      const span = viewport.span(direction);
      const slots = Math.round((span[1] - span[0]) * scene.layout.tips.length);
      // The page grows to give every leaf its picture or its name, up to a poster's length.
      const isTall = (size.height ?? Number.POSITIVE_INFINITY) >= LEAST_LABEL_STEP * slots + 70;
      const labelled = !props.picture && isTall && slots <= (props.analysis.names ? 500 : 60);
      const [wide, tall] = props.picture
        ? [Math.max(1200, Math.min(4000, 7 * slots)), 720]
        : labelled
          ? [540 + Math.max(140, 1.1 * scene.widestName), Math.max(220, (slots > 60 ? 11 : 14) * slots + 70)]
          : [900, 460];
      const { width = wide } = size;
      const { height = labelled ? tall : Math.max(260, (tall * width) / wide) } = size;
      return onPaper({ width, height, description: description(), keys: keys() }, (sheet) =>
        drawDendrogram(sheet, { ...scene, cut: scene.tree.cut_height ?? 0 }, labelled ? "y" : "x", span),
      );
    },
    destroy: frame.destroy,
  };
}
