import { Delaunay } from "d3";
import type { Box, Point } from "./parts/geometry";

/**
 * Each site's cell, clipped to `box`; null where the cell is empty, as for the second of two equal sites.
 * All is in pixels, of which a unit of distance has `stretch` times as many down as across.
 */
export function voronoiCells(sites: readonly Point[], box: Box, stretch = 1): (Point[] | null)[] {
  if (!sites.length || box.width <= 0 || box.height <= 0) return sites.map(() => null);
  const even = sites.map(([x, y]): Point => [x, y / stretch]);
  const voronoi = Delaunay.from(even).voronoi([
    box.x,
    box.y / stretch,
    box.x + box.width,
    (box.y + box.height) / stretch,
  ]);
  return sites.map(
    (_, index) => voronoi.cellPolygon(index)?.map(([x, y]): Point => [x, y * stretch]) ?? null,
  );
}
