// Marks that several figures use. Style marks with attributes, and use the theme's variables for what
// is not data (`fill="var(--muted)"`): they follow the colour scheme, and saving resolves them.
import type { ComponentChildren, SVGAttributes } from "preact";
import { useMemo } from "preact/hooks";
import { inkOn } from "../palette";
import { at, type Box, type Point, rounded, through } from "./geometry";
import { LINE } from "./text";

type Group = SVGAttributes<SVGGElement>;
type Text = SVGAttributes<SVGTextElement>;

export const MUTED = "var(--muted)";
export const OUTLINE = { fill: "none", stroke: "var(--ink)", "stroke-width": 1.5 };
export const DASHED = { stroke: "var(--ink)", "stroke-width": 1.2, "stroke-dasharray": "5 4" };

let clips = 0;

/** Shows only what falls inside `box`. */
export function Clipped({ box, ...group }: { box: Box } & Group) {
  const id = useMemo(() => `covey-clip-${clips++}`, []);
  return (
    <>
      <clipPath id={id}>
        <rect {...box} />
      </clipPath>
      <g clip-path={`url(#${id})`} {...group} />
    </>
  );
}

/** Text of several lines, of which the first is at `x` and `y`. */
export function Paragraph({
  lines: [first, ...rest],
  gap = LINE,
  ...text
}: { lines: string[]; gap?: number } & Text) {
  return (
    <text {...text}>
      {first}
      {rest.map((line) => (
        <tspan x={text.x ?? 0} dy={gap}>
          {line}
        </tspan>
      ))}
    </text>
  );
}

/** Text to be read over other marks. Drawing programs do not know `paint-order`, so the halo is a text of its own. */
export function Haloed({ text, ...group }: { text: string } & Group) {
  return (
    <g {...group}>
      <text stroke="var(--paper)" stroke-width={3.5} stroke-linejoin="round">
        {text}
      </text>
      <text class="text">{text}</text>
    </g>
  );
}

/** The Voronoi cells of centroids. */
export function Cells({
  outlines,
  colour,
}: {
  outlines: (Point[] | null)[];
  colour(cluster: number): string;
}) {
  return (
    <g class="cells" fill-opacity={0.1} stroke="var(--edge)" stroke-opacity={0.6} stroke-width={0.8}>
      {outlines.map((outline, cluster) => outline && <path d={through(...outline)} fill={colour(cluster)} />)}
    </g>
  );
}

interface CentroidProps {
  cluster: number;
  place: Point;
  radius: number;
  /** Without one, it is hollow. */
  colour?: string;
  children?: ComponentChildren;
}

/** A disc with its cluster's number. */
export function Centroid({ cluster, place, radius, colour, children, ...group }: CentroidProps & Group) {
  return (
    <g class="centroid" transform={at(...place)} text-anchor="middle" font-weight={700} {...group}>
      <circle r={radius + 1.8} fill="var(--paper)" />
      <circle
        class="disc"
        r={radius}
        fill={colour ?? "var(--paper)"}
        stroke="var(--ink)"
        stroke-width={1.2}
      />
      <text y={rounded(0.36 * (radius + 1))} font-size={radius + 1} fill={colour && inkOn(colour)}>
        {radius > 5 && cluster + 1}
      </text>
      {children}
    </g>
  );
}
