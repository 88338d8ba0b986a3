import { polygonHull, range } from "d3";
import { BOARD } from "../../protocol";
import { clusterColour, symbolPath } from "../../views/palette";
import { Drawing } from "../../views/parts/Chart";
import { at, type Point, through } from "../../views/parts/geometry";
import { Cells, Centroid, OUTLINE, Text } from "../../views/parts/marks";
import { voronoiCells } from "../../views/voronoi";
import { type Editable, useBoardInput } from "./useBoardInput";
import { useGlide } from "./useGlide";

interface Marks {
  /** One a point. A point with none, or with -1, is grey. */
  colours?: ArrayLike<number>;
  ringed?: Iterable<number>;
  /** Groups of points to shade. */
  outlined?: readonly Iterable<number>[];
  names?: readonly string[];
  /** Each cluster's place and colour, to write its number there. */
  numbers?: { places: Point[]; colours: ArrayLike<number> };
  /** Rows of x1, y1, x2, y2 and a weight up to 1. */
  rulers?: Float64Array;
  /** The centroids at each step so far. */
  trails?: Point[][];
}

interface BoardProps extends Editable, Marks {
  label: string;
  /** Joins each point to its centroid. */
  spokes?: boolean;
  /** The radius of a disc about each point that is in a cluster. */
  halo?: number;
}

const KEYS = "Press Enter for a cursor, move it with the arrows, and press Enter to add or remove a point.";
export const NAME = { size: 13, bold: true };
export const DOTTED = { ...OUTLINE, "stroke-dasharray": "0 4.5", "stroke-width": 1.8 };

const spoken = (place: Point) => place.map((value) => value.toFixed(2)).join(", ");

export const colourOf = (index = -1) => (index < 0 ? "var(--edge)" : clusterColour(index));

/** Points on a plane, with whatever a lesson lays over them. */
export function Board(board: BoardProps) {
  const { painting, label, spokes, halo, onCentroids } = board;
  const { stroke, cursor, handlers } = useBoardInput(board);
  const moving = stroke?.kind === "move";
  const points = stroke && !moving ? stroke.places : board.points;
  const centroids = useGlide(moving ? stroke.places : (board.centroids ?? []), moving);
  // What the engine worked out no longer holds once the reader is changing the board.
  const marks: Marks = stroke ? {} : board;
  const { colours = [], ringed = [], outlined = [], names = [], numbers, rulers, trails = [] } = marks;

  function draw(width: number, height: number) {
    const unit = width / BOARD[0];
    const pixel = ([x, y]: Point): Point => [x * unit, height - y * unit];
    const [dots, sites] = [points.map(pixel), centroids.map(pixel)];
    const radius = Math.sqrt(unit) * (points.length > 100 ? 0.58 : 0.78);
    const size = Math.sqrt(unit) * (centroids.length > 12 ? 1.3 : 1.75);
    const cells = voronoiCells(sites, { x: -2, y: -2, width: width + 4, height: height + 4 });
    const clustered = range(dots.length).filter((point) => colours[point] >= 0);
    const past = trails.filter((step) => String(step) !== String(board.centroids));

    const disc = (point: number) => (
      <circle transform={at(...dots[point])} r={unit * (halo ?? 0)} fill={colourOf(colours[point])} />
    );
    function spoke(point: number) {
      const [place, cluster] = [dots[point], colours[point]];
      return <path d={through(place, sites[cluster] ?? place)} stroke={colourOf(cluster)} />;
    }
    const trail = (site: Point, index: number) => (
      <path d={through(...past.map((step) => pixel(step[index])), site)} />
    );
    function outline(group: Iterable<number>) {
      const places = Array.from(group, (point) => dots[point]);
      const hull = `${through(...(polygonHull(places) ?? places))}Z`;
      return <path d={hull} stroke="var(--ink)" stroke-width={radius * 4.5} opacity={0.1} />;
    }
    function dot(place: Point, point: number) {
      const shape = symbolPath(Math.max(0, colours[point] ?? 0), Math.PI * radius ** 2);
      return <path transform={at(...place)} d={shape} fill={colourOf(colours[point])} />;
    }
    function ruler(row: number) {
      const [x1, y1, x2, y2, weight] = rulers?.subarray(5 * row) ?? [];
      const [width, opacity] = [Math.max(0.5, 3 * Math.sqrt(weight)), 0.06 + 2 * Math.sqrt(weight)];
      return <path d={through(pixel([x1, y1]), pixel([x2, y2]))} stroke-width={width} opacity={opacity} />;
    }
    function centroid(place: Point, index: number) {
      const said = `Centroid ${index + 1}, at ${spoken(centroids[index])}. The arrows move it.`;
      const handle =
        onCentroids && ({ "data-centroid": index, role: "button", tabindex: 0, "aria-label": said } as const);
      return (
        <Centroid cluster={index} place={place} radius={size} colour={colourOf(index)} {...handle}>
          <circle r={size + 7} fill="transparent" />
        </Centroid>
      );
    }
    return (
      <g stroke-linecap="round" stroke-linejoin="round">
        <Cells outlines={cells} colour={colourOf} />
        {halo && <g opacity={0.22}>{clustered.map(disc)}</g>}
        {spokes && <g stroke-opacity={0.4}>{clustered.map(spoke)}</g>}
        {past.length > 0 && <g {...DOTTED}>{sites.map(trail)}</g>}
        {outlined.map(outline)}
        <g class="points" stroke="var(--field)" stroke-width={1.5} paint-order="stroke">
          {dots.map(dot)}
        </g>
        <g class="rulers" stroke="var(--ink)">
          {range((rulers?.length ?? 0) / 5).map(ruler)}
        </g>
        {Array.from(ringed, (point) => (
          <circle class="ring" transform={at(...dots[point])} r={radius * 2.1} {...OUTLINE} />
        ))}
        {names.map((name, point) => (
          <Text text={name} x={dots[point][0] + radius + 3} y={dots[point][1] - radius} {...NAME} halo />
        ))}
        {sites.map(centroid)}
        {numbers?.places.map((place, index) => (
          <Centroid
            cluster={index}
            place={pixel(place)}
            radius={size}
            colour={colourOf(numbers.colours[index])}
          />
        ))}
        {cursor && <path transform={at(...pixel(cursor))} d="M-14,0h9m10,0h9M0,-14v9m0,10v9" {...OUTLINE} />}
      </g>
    );
  }

  return (
    <div class="board">
      <Drawing view="board" label={painting ? `${label}. ${KEYS}` : label} draw={draw} {...handlers} />
      {painting && (
        <>
          <p class="board-note keys" aria-hidden="true">
            {KEYS}
          </p>
          <span class="visually-hidden" aria-live="polite">
            {cursor && `Cursor at ${spoken(cursor)}. ${points.length} points.`}
          </span>
          {points.length >= painting.most && (
            <p class="board-note">The board is full, at {painting.most} points.</p>
          )}
        </>
      )}
    </div>
  );
}

/** One of the boards that stand side by side, under its title and any E. */
export function Pane({
  title,
  objective,
  ...board
}: BoardProps & { title: string; objective?: number | null }) {
  return (
    <div class="pane">
      <p class="row heading-line">
        <b>{title}</b>
        {typeof objective === "number" && (
          <span>
            <var>E</var> = {objective.toFixed(0)}
          </span>
        )}
      </p>
      <Board {...board} />
    </div>
  );
}
