import { polygonHull } from "d3";
import type { ComponentChildren } from "preact";
import { BOARD } from "../../protocol";
import { clusterColour, inkOn, symbolPath } from "../../views/palette";
import { cellPath, type Point, voronoiCells } from "../../views/voronoi";
import { Stage } from "../Stage";
import type { Place } from "../settings";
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
  numbers?: { places: readonly Place[]; colours: ArrayLike<number> };
  /** Rows of x1, y1, x2, y2 and a weight up to 1. */
  rulers?: Float64Array;
  /** The centroids at each step so far. */
  trails?: readonly (readonly Place[])[];
}

interface BoardProps extends Editable, Marks {
  label: string;
  /** Joins each point to its centroid. */
  spokes?: boolean;
  /** The radius of a disc about each point that is in a cluster. */
  halo?: number;
}

const KEYS = "Press Enter for a cursor, move it with the arrows, and press Enter to add or remove a point.";

const spoken = (place: Place) => place.map((value) => value.toFixed(2)).join(", ");

export const colourOf = (index: number | undefined) =>
  index === undefined || index < 0 ? "var(--edge)" : clusterColour(index);

/** Points on a plane, with whatever a lesson lays over them. */
export function Board(board: BoardProps) {
  const { stroke, cursor, handlers } = useBoardInput(board);
  const moving = stroke?.kind === "move";
  const points = stroke && !moving ? stroke.places : board.points;
  const centroids = useGlide(moving ? stroke.places : (board.centroids ?? []), moving);
  // What the engine worked out no longer holds once the reader is changing the board.
  const {
    colours = [],
    ringed = [],
    outlined = [],
    names = [],
    numbers,
    rulers,
    trails = [],
  }: Marks = stroke ? {} : board;

  function draw(width: number, height: number) {
    const unit = width / BOARD[0];
    const at = ([x, y]: Place): Point => [x * unit, height - y * unit];
    const radius = Math.sqrt(unit) * (points.length > 100 ? 0.58 : 0.78);
    const size = Math.sqrt(unit) * (centroids.length > 12 ? 1.3 : 1.75);
    const cells = voronoiCells(centroids.map(at), {
      left: -2,
      top: -2,
      width: width + 4,
      height: height + 4,
    });
    const spokes = board.spokes ? points.slice(0, colours.length) : [];
    return (
      <>
        <g class="cells">
          {cells.map((cell, index) => (
            <path key={index} d={cellPath(cell)} fill={colourOf(index)} />
          ))}
        </g>
        {board.halo && (
          <g class="halos">
            {points.map(
              (point, index) =>
                colours[index] >= 0 && (
                  <circle
                    key={index}
                    transform={`translate(${at(point)})`}
                    r={unit * (board.halo as number)}
                    fill={colourOf(colours[index])}
                  />
                ),
            )}
          </g>
        )}
        <g class="spokes">
          {spokes.map((point, index) => (
            <path
              key={index}
              d={`M${at(point)}L${at(centroids[colours[index]] ?? point)}`}
              stroke={colourOf(colours[index])}
            />
          ))}
        </g>
        <g class="trails">
          {trails[0]?.map((_, index) => {
            const past = trails.filter((step) => String(step) !== String(board.centroids));
            const route = [...past, centroids].map((step) => at(step[index]));
            return <path key={index} d={`M${route.join("L")}`} />;
          })}
        </g>
        {outlined.map((group, index) => {
          const places = Array.from(group, (point) => at(points[point]));
          const hull = polygonHull(places) ?? places;
          return <path key={index} class="outline" d={`M${hull.join("L")}Z`} stroke-width={radius * 4.5} />;
        })}
        <g class="points">
          {points.map((point, index) => (
            <path
              key={index}
              transform={`translate(${at(point)})`}
              d={symbolPath(Math.max(0, colours[index] ?? 0), Math.PI * radius ** 2)}
              fill={colourOf(colours[index])}
            />
          ))}
        </g>
        {rulers && <Rulers rulers={rulers} at={at} />}
        <g class="rings">
          {Array.from(ringed, (index) => (
            <circle key={index} transform={`translate(${at(points[index])})`} r={radius * 2.1} />
          ))}
        </g>
        <g class="names">
          {names.map((name, index) => (
            <text key={name} transform={`translate(${at(points[index])})`} x={radius + 3} y={-radius}>
              {name}
            </text>
          ))}
        </g>
        {centroids.map((centroid, index) => (
          <g
            key={index}
            class="centroid"
            transform={`translate(${at(centroid)})`}
            {...(board.onCentroids && {
              "data-centroid": index,
              role: "button",
              tabindex: 0,
              "aria-label": `Centroid ${index + 1}, at ${spoken(centroid)}. The arrows move it.`,
            })}
          >
            <circle class="reach" r={size + 7} />
            <Badge index={index} colour={index} size={size} />
          </g>
        ))}
        {numbers?.places.map((place, index) => (
          <g key={index} class="centroid" transform={`translate(${at(place)})`}>
            <Badge index={index} colour={numbers.colours[index]} size={size} />
          </g>
        ))}
        {cursor && (
          <path class="cursor" transform={`translate(${at(cursor)})`} d="M-14,0h9m10,0h9M0,-14v9m0,10v9" />
        )}
      </>
    );
  }

  const { painting, label } = board;
  return (
    <div class="board">
      <Stage view="board" label={painting ? `${label}. ${KEYS}` : label} {...handlers}>
        {draw}
      </Stage>
      {painting && (
        <p class="board-note keys" aria-hidden="true">
          {KEYS}
        </p>
      )}
      {painting && (
        <span class="visually-hidden" aria-live="polite">
          {cursor && `Cursor at ${spoken(cursor)}. ${points.length} points.`}
        </span>
      )}
      {painting && points.length >= painting.most && (
        <p class="board-note">The board is full, at {painting.most} points.</p>
      )}
    </div>
  );
}

function Badge({ index, colour, size }: Record<"index" | "colour" | "size", number>) {
  return (
    <>
      <circle r={size} fill={clusterColour(colour)} />
      <text dy="0.35em" font-size={size * 1.15} fill={inkOn(clusterColour(colour))}>
        {index + 1}
      </text>
    </>
  );
}

function Rulers({ rulers, at }: { rulers: Float64Array; at(place: Place): Point }) {
  return (
    <g class="rulers">
      {Array.from({ length: rulers.length / 5 }, (_, index) => {
        const [x1, y1, x2, y2, weight] = rulers.subarray(5 * index);
        return (
          <path
            key={index}
            d={`M${at([x1, y1])}L${at([x2, y2])}`}
            stroke-width={Math.max(0.5, 3 * Math.sqrt(weight))}
            stroke-opacity={Math.min(1, 0.06 + 2 * Math.sqrt(weight))}
          />
        );
      })}
    </g>
  );
}

/** One of the boards that stand side by side, under its title and any E. */
export function Pane(pane: { title: string; objective?: number | null; children: ComponentChildren }) {
  return (
    <div class="pane">
      <p>
        <b>{pane.title}</b>
        {typeof pane.objective === "number" && (
          <span>
            <var>E</var> = {pane.objective.toFixed(0)}
          </span>
        )}
      </p>
      {pane.children}
    </div>
  );
}
