// Marks that several figures use. Style marks with attributes, and use the theme's variables for what
// is not data (`fill="var(--muted)"`): they follow the colour scheme, and saving resolves them.
import type { ComponentChildren, SVGAttributes } from "preact";
import { useMemo } from "preact/hooks";
import { inkOn } from "../palette";
import { at, type Box, type Point, rounded, through } from "./geometry";
import { LINE } from "./text";

type Group = SVGAttributes<SVGGElement>;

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

interface TextProps extends SVGAttributes<SVGTextElement> {
  /** One line or several. */
  text?: string | string[] | false;
  /** Where its first line stands, and how far it is turned about there. */
  x?: number;
  y?: number;
  angle?: number;
  anchor?: "start" | "middle" | "end";
  size?: number;
  bold?: boolean;
  muted?: boolean;
  /** Lets it be read over other marks. */
  halo?: boolean;
}

export function Text({ text, x = 0, y = 0, angle, anchor, size, bold, muted, halo, ...rest }: TextProps) {
  const [first, ...others] = [text || []].flat();
  if (first === undefined) return null;
  const lines = others.map((line) => (
    <tspan x={0} dy={size ? rounded(1.2 * size) : LINE}>
      {line}
    </tspan>
  ));
  const type = { "text-anchor": anchor, "font-size": size, "font-weight": bold ? 600 : undefined };
  const placed = { transform: at(x, y, angle), ...type, children: [first, lines] };
  // Drawing programs do not know `paint-order`, so the halo is a text of its own.
  return (
    <>
      {halo && <text {...placed} stroke="var(--paper)" stroke-width={3.5} stroke-linejoin="round" />}
      <text {...placed} fill={muted ? MUTED : undefined} {...rest} />
    </>
  );
}

/** The Voronoi cells of centroids. */
export function Cells(props: { outlines: (Point[] | null)[]; colour(cluster: number): string }) {
  const { outlines, colour } = props;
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
      {radius > 5 && (
        <Text text={`${cluster + 1}`} dy="0.36em" size={radius + 1} fill={colour && inkOn(colour)} />
      )}
      {children}
    </g>
  );
}
