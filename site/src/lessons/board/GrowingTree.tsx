import type { Layout } from "../../protocol";
import { colourOf } from "./Board";
import { Chart, type Scales } from "./Chart";

interface GrowingTreeProps {
  tree: Layout;
  /** One for each node made so far, or -1 for grey. Without it, the whole tree is drawn in grey. */
  colours?: Int32Array;
  names?: readonly string[];
  /** Picks out the newest merge, with its height. */
  markLast?: boolean;
  cut?: number;
}

/** A dendrogram that may be only partly built. Its axes are those of the whole tree. */
export function GrowingTree({ tree, colours, names = [], markLast, cut }: GrowingTreeProps) {
  const { linkage, places } = tree;
  const count = Math.ceil(places.length / 2);
  const merges = (colours ?? places).length - count;
  const heightOf = (node: number) => (node < count ? 0 : linkage[4 * (node - count) + 2]);
  const newest = count + merges - 1;

  function draw({ x, y }: Scales) {
    const at = (node: number) => [x(places[node]), y(heightOf(node))];
    const [left, right] = x.range();
    return (
      <>
        <g class="branches" stroke-width={count > 100 ? 1 : 2}>
          {Array.from({ length: merges }, (_, merge) => {
            const [first, second, height] = linkage.subarray(4 * merge);
            const [end, foot] = at(second);
            return (
              <path
                key={merge}
                d={`M${at(first)}V${y(height)}H${end}V${foot}`}
                stroke={colourOf(colours?.[count + merge])}
              />
            );
          })}
        </g>
        {Array.from({ length: count > 100 ? 0 : count }, (_, leaf) => (
          <g key={leaf} class="leaf" transform={`translate(${at(leaf)})`}>
            <circle r={count > 26 ? 2.2 : 3.5} fill={colourOf(colours?.[leaf])} />
            <text y={18}>{names[leaf]}</text>
          </g>
        ))}
        {markLast && merges > 0 && (
          <g class="newest" transform={`translate(${at(newest)})`}>
            <circle r={3.5} />
            <text y={-8}>{heightOf(newest).toFixed(2)}</text>
          </g>
        )}
        {cut !== undefined && <path class="cut" d={`M${left},${y(cut)}H${right}`} />}
      </>
    );
  }

  return (
    <Chart
      view="dendrogram"
      label={`A dendrogram of ${count} points, with ${merges} of its ${linkage.length / 4} merges made`}
      x={{ domain: [-0.5 - count / 40, count - 0.5 + count / 40] }}
      y={{ title: "Height of the merge", domain: [0, heightOf(places.length - 1) || 1] }}
    >
      {draw}
    </Chart>
  );
}
