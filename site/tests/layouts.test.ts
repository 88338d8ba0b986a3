import { cluster, hierarchy, randomInt, randomLcg, range } from "d3";
import { expect, test } from "vitest";
import { lineOf, pasted } from "../src/panels/table/changes";
import { positionsOf } from "../src/panels/table/positions";
import { layOutTree, leavesOf, withCollapsed } from "../src/views/tree/layout";

/** Merges at random. `children` has those of each node, as SciPy numbers them. */
function randomTree(leaves: number, seed: number) {
  const dice = randomInt.source(randomLcg(seed));
  const [open, children] = [range(leaves), range(leaves).map((): number[] => [])];
  const take = () => open.splice(dice(open.length)(), 1)[0];
  while (open.length > 1) open.push(children.push([take(), take()]) - 1);
  const linkage = Float64Array.from(children.slice(leaves).flatMap((pair, merge) => [...pair, merge + 1, 0]));
  return { linkage, children, root: open[0], anyMerge: dice(leaves, children.length) };
}

test.each([2, 3, 10, 200])("a tree of %i leaves, with flips, is laid out as d3.cluster does it", (leaves) => {
  const { linkage, children, root, anyMerge } = randomTree(leaves, leaves);
  const flipped = range(3).map(anyMerge);
  const below = (node: number) => (flipped.includes(node) ? children[node].toReversed() : children[node]);
  const reference = cluster<number>()
    .size([leaves, 1])
    .separation(() => 1)(hierarchy(root, below));
  const layout = layOutTree(linkage, flipped);
  for (const node of reference) {
    expect(layout.position[node.data]).toBeCloseTo(node.x, 9);
    expect([...leavesOf(layout, node.data)]).toEqual(node.leaves().map(({ data }) => data));
  }
});

test("a chain of 100,000 leaves needs no recursion", () => {
  const leaves = 100_000;
  const linkage = Float64Array.from(
    range(leaves - 1).flatMap((at) => [at && leaves + at - 1, at + 1, at, 0]),
  );
  expect(layOutTree(linkage).order.every((leaf, slot) => leaf === slot)).toBe(true);
});

test("above an inversion, a branch's peak is higher than its own join", () => {
  const { height, peak, root } = layOutTree(Float64Array.of(0, 1, 2, 2, 2, 3, 1.8, 3));
  expect([height[root], peak[root]]).toEqual([1.8, 2]);
});

test.each(range(10))(
  "collapsed branches, even within each other, leave every leaf in one tip: %i",
  (seed) => {
    const { linkage, anyMerge } = randomTree(120, seed);
    const whole = layOutTree(linkage);
    const { tips } = withCollapsed(whole, [...new Set(range(12).map(anyMerge))]);
    expect([...new Set(tips)].flatMap((tip) => [...leavesOf(whole, tip)])).toEqual([...whole.order]);
  },
);

test("the grid shows skipped lines among the rows", () => {
  const { isSkipped, rowAt, ofRow } = positionsOf([0, 0, 2, 3]);
  expect(range(7).map((position) => (isSkipped(position) ? "-" : rowAt(position)))).toEqual([
    "-",
    "-",
    0,
    1,
    "-",
    2,
    "-",
  ]);
  expect(range(3).map(ofRow)).toEqual([2, 3, 5]);
});

test("a pasted block lands on the rows' lines, and on new rows past the end", () => {
  const edits = pasted([["a"], ["b"], ["c"]], { row: 1, column: 0 }, { row: 2, column: 1 }, [3, 7]);
  expect(edits.map((edit) => ("line" in edit ? edit.line : edit.kind))).toEqual([
    "add_row",
    "add_row",
    7,
    -1,
    -2,
  ]);
  expect(lineOf([3, 7, -1], 3)).toBe(-2);
});
