// The charts that stand beside a board.
import { range } from "d3";
import { Chart, type ChartProps, type Scales, Series } from "../../views/parts/Chart";
import { at, type Point } from "../../views/parts/geometry";
import { Text } from "../../views/parts/marks";
import { layOutTree } from "../../views/tree/layout";
import { colourOf, DOTTED, NAME } from "./Board";

interface CurveProps extends Pick<ChartProps, "label" | "x" | "y"> {
  values: number[];
  /** Their x: 1, 2, 3 and so on, unless given. */
  places?: number[];
  current: number;
  isHollow?(dot: number): boolean;
}

/** A number at each step, with the present step picked out. */
export function Curve({ values, places, current, isHollow, ...chart }: CurveProps) {
  function draw({ x, y }: Scales) {
    const dots = values.map((value, index): Point => [x(places?.[index] ?? index + 1), y(value)]);
    return <Series dots={dots} current={current} isHollow={isHollow} />;
  }
  return <Chart view="curve" {...chart} draw={draw} />;
}

interface GrowingTreeProps {
  linkage: Float64Array;
  /** One for each node made so far, or -1 for grey. Without it, the whole tree is drawn in grey. */
  colours?: Int32Array;
  names?: readonly string[];
  /** Picks out the newest merge, with its height. */
  markLast?: boolean;
  cut?: number;
}

/** A dendrogram that may be only partly built. Its axes are those of the whole tree. */
export function GrowingTree({ linkage, colours, names = [], markLast, cut }: GrowingTreeProps) {
  const { leaves, root, first, second, position, height } = layOutTree(linkage);
  const newest = colours ? colours.length - 1 : root;
  const merges = range(leaves, newest + 1);

  function draw({ x, y, box }: Scales) {
    const place = (node: number): Point => [x(position[node]), y(height[node])];
    function branch(node: number) {
      const [end, foot] = place(second[node]);
      return (
        <path
          d={`M${place(first[node])}V${y(height[node])}H${end}V${foot}`}
          stroke={colourOf(colours?.[node])}
        />
      );
    }
    return (
      <g text-anchor="middle" stroke-linecap="round" stroke-linejoin="round">
        <g class="branches" fill="none" stroke-width={leaves > 100 ? 1 : 2}>
          {merges.map(branch)}
        </g>
        {range(leaves > 100 || newest < 0 ? 0 : leaves).map((leaf) => (
          <g transform={at(...place(leaf))}>
            <circle r={leaves > 26 ? 2.2 : 3.5} fill={colourOf(colours?.[leaf])} />
            <text y={18}>{names[leaf]}</text>
          </g>
        ))}
        {markLast && merges.length > 0 && (
          <g class="newest" transform={at(...place(newest))}>
            <circle r={3.5} />
            <Text class="height" text={height[newest].toFixed(2)} y={-8} {...NAME} halo />
          </g>
        )}
        {cut !== undefined && <path d={`M${box.x},${y(cut)}h${box.width}`} {...DOTTED} />}
      </g>
    );
  }
  return (
    <Chart
      view="dendrogram"
      label={`A dendrogram of ${leaves} points, with ${merges.length} of its ${leaves - 1} merges made`}
      x={{ domain: [-leaves / 40, leaves + leaves / 40] }}
      y={{ title: "Height of the merge", domain: [0, height[root] || 1] }}
      draw={draw}
    />
  );
}
