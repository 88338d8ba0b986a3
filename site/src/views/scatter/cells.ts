// The centroids of a k-means result, and the Voronoi cell around each.
import { polygonContains, select } from "d3";
import type { Scatter } from "../../protocol";
import { colourOf } from "../clusters";
import { inkOn } from "../palette";
import { type Group, layer, rounded } from "../parts/marks";
import type { ResultProps } from "../view";
import { cellPath, type Point, voronoiCells } from "../voronoi";
import { type Plane, pixelsPerUnit } from "./plane";

export interface Cell {
  cluster: number;
  centre: Point;
  outline: Point[] | null;
}

/** Past this the cells are smaller than their outlines. */
const MOST_CELLS = 2000;

export function cellsOf({ centroids }: Scatter, plane: Plane): Cell[] {
  if (!centroids || centroids.length > 2 * MOST_CELLS) return [];
  const centres = Array.from(
    { length: centroids.length / 2 },
    (_, cluster): Point => [plane.x(centroids[2 * cluster]), plane.y(centroids[2 * cluster + 1])],
  );
  // Cells are those of the clustered space: they are found at equal scales, and then stretched like the axes.
  const [perX, perY] = pixelsPerUnit(plane);
  const [{ box }, stretch] = [plane, perY / perX];
  const even = centres.map(([x, y]): Point => [x, y / stretch]);
  const outlines = voronoiCells(even, { ...box, top: box.top / stretch, height: box.height / stretch });
  return outlines.map((outline, cluster) => ({
    cluster,
    centre: centres[cluster],
    outline: outline?.map(([x, y]): Point => [x, y * stretch]) ?? null,
  }));
}

export function cellAt(cells: Cell[], at: Point): Cell | undefined {
  return cells.find(({ outline }) => outline && polygonContains(outline, at));
}

export function centroidRadius(cells: Cell[]): number {
  return cells.length <= 20 ? 9.5 : cells.length <= 60 ? 7.5 : 3;
}

/** `tinted` is false while colour means something other than the cluster. */
export function drawCells(parent: Group, props: ResultProps, cells: Cell[], tinted: boolean): void {
  layer(parent, "cells")
    .attr("fill-opacity", 0.1)
    .attr("stroke", "var(--edge)")
    .attr("stroke-opacity", 0.6)
    .attr("stroke-width", 0.8)
    .selectAll("path")
    .data(cells.filter(({ outline }) => outline))
    .join("path")
    .attr("d", ({ outline }) => cellPath(outline))
    .attr("fill", ({ cluster }) => (tinted ? colourOf(props, cluster) : "none"));
}

export function drawCentroids(parent: Group, props: ResultProps, cells: Cell[], tinted: boolean): void {
  const radius = centroidRadius(cells);
  layer(parent, "centroids")
    .attr("text-anchor", "middle")
    .attr("font-weight", 700)
    .attr("font-size", radius + 1)
    .selectChildren("g")
    .data(cells)
    .join("g")
    .attr("transform", ({ centre }) => `translate(${centre.map(rounded)})`)
    .each(({ cluster }, index, nodes) => {
      const colour = colourOf(props, cluster);
      const centroid = select(nodes[index]);
      layer(centroid, "halo", "circle")
        .attr("r", radius + 1.8)
        .attr("fill", "var(--paper)");
      layer(centroid, "disc", "circle")
        .attr("r", radius)
        .attr("fill", tinted ? colour : "var(--paper)")
        .attr("stroke", "var(--ink)")
        .attr("stroke-width", 1.2);
      layer(centroid, "number", "text")
        .attr("y", rounded(0.36 * (radius + 1)))
        .attr("fill", tinted ? inkOn(colour) : "var(--ink)")
        .text(radius > 5 ? cluster + 1 : "");
    });
}
