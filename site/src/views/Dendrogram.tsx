// The tree, with a true height axis and a cut line to drag.
import { useContext, useMemo, useState } from "preact/hooks";
import { Button } from "../panels/controls";
import { LINKAGES, METRICS, type Strips, type Tree } from "../protocol";
import { named } from "../state/registries";
import { clusterKey, countFlags, describeFigure, doubtfulEntries, pick } from "./clusters";
import { colourStrips } from "./colouring";
import { Frame } from "./frame/Frame";
import type { Entry } from "./frame/Legend";
import type { Picture, Sheet } from "./frame/picture";
import { keptWithin, Plot, type Pointer, type Target } from "./frame/pointing";
import { counted, formatValue } from "./numbers";
import { Axis } from "./parts/Axis";
import { contains, type Span, through } from "./parts/geometry";
import { DASHED, MUTED, OUTLINE } from "./parts/marks";
import { findInMargin, MarginControls, MarginMarks, nodeTarget } from "./track/margin";
import { useRows } from "./track/side";
import { boxOf, turned } from "./track/track";
import { Support } from "./tree/branches";
import { CutHandle } from "./tree/cut";
import { flagLeaves, layoutOf, toggled, withCollapsed } from "./tree/layout";
import { Cards } from "./tree/pictures";
import { jointOf, type PlacedTree } from "./tree/placing";
import { paperSize, planDendrogram } from "./tree/plan";
import type { ResultProps } from "./view";

const KEYS = "Tree. Arrow keys move between branches, Enter selects one, plus and minus zoom.";
const SUPPORT: Entry = {
  label: "Branch support",
  help: "From 0 to 1: how much of a branch comes back together when the rows are resampled (mean Jaccard)",
  colour: MUTED,
  shape: "M0,-6V0M-5,6V0H5V6",
  hollow: true,
};

export function Dendrogram(props: ResultProps & { answer: Strips }) {
  const { analysis, selection, support, picture, onCut } = props;
  const { flipped, collapsed } = props.display;
  const whole = analysis.tree as Tree;
  const { key, cut_height } = whole;
  const layout = useMemo(() => withCollapsed(layoutOf(whole, flipped), collapsed), [key, flipped, collapsed]);
  const strips = useMemo(() => colourStrips(props.answer.rows), [props.answer]);
  const { linkage, metric } = analysis.recipe;
  const heightTitle = `Height (${named(LINKAGES, linkage)?.title ?? "mutual reachability"}, ${named(METRICS, metric)?.title})`;

  // The line stays where the user put it, until they have let go and the engine has answered.
  const [moved, setMoved] = useState({ height: 0, isDragging: false, on: null as Tree | null });
  const cut = moved.isDragging || moved.on === whole ? moved.height : cut_height;
  function moveCut(height: number, isDragging: boolean) {
    setMoved({ height, isDragging, on: whole });
    if (height !== cut) onCut?.(height);
  }

  const side = useRows(props, layout, strips, (node) => {
    const overlap = support?.[node - layout.leaves] ?? Number.NaN;
    const line = `Support ${overlap.toFixed(2)}: its mean overlap with a branch after resampling`;
    return { lines: overlap >= 0 ? [line] : [], pick: (add) => pickBranch(node, add) };
  });
  const leaves = { side, layout, pictured: !!picture, hasNames: !!analysis.names };

  // A branch that was clicked has its buttons for as long as it is the selection.
  const [clicked, setClicked] = useState(-1);
  const active = side.selected?.[clicked] && countFlags(selection) === layout.size[clicked] ? clicked : null;
  function pickBranch(node: number, add: boolean) {
    if (node === active || add) pick(props, flagLeaves(layout, node), add);
    else props.onSelect(flagLeaves(layout, node));
    setClicked(add ? -1 : node);
  }

  function draw(sheet: Sheet): Picture {
    const { margin, tree, limits, cards } = planDendrogram(leaves, sheet);
    const { track, across } = tree;
    const [ground, top] = across.range();
    const cutLine = across((sheet.onPaper ? cut_height : cut) ?? 0);

    function find(pointer: Pointer): Target | null {
      const card = cards.find(({ box }) => contains(box, pointer.x, pointer.y));
      if (!card) return findInMargin(margin, pointer);
      const target = nodeTarget(margin, card.node);
      return { ...target, highlight: [target.highlight, <rect {...card.box} rx={4} {...OUTLINE} />] };
    }

    const axis = track.direction === "x" ? "left" : "bottom";
    const title = ground - top > 330 ? heightTitle : "Height";
    const line = through(turned(track, track.from, cutLine), turned(track, track.to, cutLine));
    const marks = (
      <>
        <Axis side={axis} scale={across} box={boxOf(track, [ground, top])} title={title} grid />
        <MarginMarks margin={margin} onPaper={sheet.onPaper} />
        {support && <Support tree={tree} side={side} support={support} cutLine={cutLine} />}
        {cut_height !== null && cutLine >= top && <path class="cut" d={line} {...DASHED} />}
        {picture && <Cards cards={cards} layout={layout} side={side} picture={picture} />}
      </>
    );
    const clusters = cut === cut_height ? analysis.clusters.count : null;
    const controls = (
      <>
        {onCut && cut !== null && <CutHandle tree={tree} height={cut} clusters={clusters} onCut={moveCut} />}
        <MarginControls margin={margin} label={KEYS} />
        {active !== null && <Actions tree={tree} node={active} {...props} />}
      </>
    );
    return { marks, controls, limits, find };
  }

  const marksKey = { entries: [...doubtfulEntries(props), ...(support ? [SUPPORT] : [])] };
  const description = describeFigure(
    props,
    `Dendrogram of ${counted(layout.leaves, "row")}${picture ? ", with a picture at each leaf" : ""}.`,
    `${heightTitle} runs from 0 to ${formatValue(layout.peak[layout.root])}.`,
    strips.length > 0 && `Strips show ${strips.map(({ key }) => key.title).join(", ")}.`,
    cut_height === null ? "It holds" : `It is cut at ${formatValue(cut_height)} into`,
  );
  return (
    <Frame
      of={props}
      description={description}
      keys={[clusterKey(props), marksKey, ...strips.map(({ key }) => key)]}
      draw={draw}
      paperSize={(page, spans) => paperSize(leaves, page, spans)}
      count={layout.leaves}
      subject={key}
      holdsStill={moved.isDragging}
    />
  );
}

/** The buttons that appear above a branch once it is picked. */
function Actions({ tree, node, display, onDisplay }: ResultProps & { tree: PlacedTree; node: number }) {
  const { width, viewport } = useContext(Plot);
  const { start, span, tips, collapsed } = tree.layout;
  const ends = [-0.04, 1.04].map((end) => (start[node] + end * span[node]) / tips.length) as Span;
  const [x, y] = jointOf(tree, node);
  const translate = `${keptWithin(width, `${x}px - 50%`)} ${y > 46 ? `calc(${y - 12}px - 100%)` : `${y + 12}px`}`;
  const isOpen = !collapsed.has(node);
  const collapse = () => onDisplay({ collapsed: toggled(node, display.collapsed) });
  return (
    <fieldset class="figure-actions raised" aria-label="Selected branch" style={{ translate }}>
      <Button label={isOpen ? "Collapse" : "Expand"} onClick={collapse} />
      {isOpen && (
        <Button label="Flip" onClick={() => onDisplay({ flipped: toggled(node, display.flipped) })} />
      )}
      {isOpen && <Button label="Zoom to fit" onClick={() => viewport.show(tree.track.direction, ends)} />}
    </fieldset>
  );
}
