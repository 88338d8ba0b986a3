import { Delaunay } from "d3";
import { type Box, rounded } from "./parts/marks";

export type Point = [x: number, y: number];

/**
 * Each site's cell, clipped to `box`; null where the cell is empty, as for the second of two equal sites.
 * Give the sites in pixels, with one factor for both axes.
 */
export function voronoiCells(sites: readonly Readonly<Point>[], box: Box): (Point[] | null)[] {
  if (!sites.length || box.width <= 0 || box.height <= 0) return sites.map(() => null);
  // Delaunay.from copies the sites, which matters: collinear ones are jittered in place.
  const voronoi = Delaunay.from(sites as Point[]).voronoi([
    box.left,
    box.top,
    box.left + box.width,
    box.top + box.height,
  ]);
  return sites.map((_, index) => (voronoi.cellPolygon(index) as Point[] | null) ?? null);
}

export function cellPath(cell: Point[] | null): string {
  return cell ? `M${cell.map(([x, y]) => `${rounded(x)},${rounded(y)}`).join("L")}Z` : "";
}
