// Lists of nearest neighbours with no tree: by brute force, and by NN-descent.
#include "nearest.h"

// Offers every row to each of the `queries` from `first` to `stop`, which share a panel while it is in the cache.
EXPORT void nearest_scan(const double *rows, const double *weights, double *scratch, const double *panels,
                         const int32_t *queries, int32_t *indices, double *distances, Size n, Size d, Size room,
                         Size panel_count, Size m, Size k, Size formula, Size blanks, Size first, Size stop) {
  double found[LANES];
  for (Size j = 0; j < n; j += LANES)
    for (Size q = first; q < stop; q++) {
      measure_panel(rows + queries[q] * d, panels + j * d, weights, scratch, d, formula, blanks, found);
      for (Size other = j; other < j + LANES && other < n; other++)
        if (other != queries[q]) offer(indices, distances, k, queries[q], other, found[other - j]);
    }
}

// The same from a square matrix of distances.
EXPORT void nearest_given(const double *square, int32_t *indices, double *distances, Size n, Size k, Size first,
                          Size stop) {
  for (Size row = first; row < stop; row++)
    for (Size other = 0; other < n; other++)
      if (other != row) offer(indices, distances, k, row, other, square[row * n + other]);
}

// A row's candidates are its neighbours, and the rows whose neighbour it is: first the new, then the old.
// `counts` says how many of each have come. Those beyond the room are sampled, by reservoir.
EXPORT void nearest_candidates(const int32_t *indices, const int32_t *before, int32_t *candidates, int32_t *counts,
                               Size n, Size k, Size room, Size first, Size stop) {
  for (Size row = first; row < stop; row++)
    for (Size i = 0; i < k && indices[row * k + i] >= 0; i++) {
      Size ends[2] = {row, indices[row * k + i]}, old = 0;
      for (Size j = 0; j < k; j++) old |= before[row * k + j] == ends[1];
      for (int side = 0; side < 2; side++) {
        Size list = 2 * ends[side] + old, place = counts[list], known = 0;
        for (Size j = 0; j < place && j < room; j++) known |= candidates[list * room + j] == ends[!side];
        if (known) continue;
        if (counts[list]++ >= room) place = (uint64_t)tie_rank(row, ends[1] * 40503u) * counts[list] >> 32;
        if (place < room) candidates[list * room + place] = ends[!side];
      }
    }
}

// The local join: in each set of candidates, offers each new one and each other one to one another.
// Returns how many entries of the lists changed.
EXPORT Size nearest_join(const double *rows, const double *weights, double *scratch, const int32_t *candidates,
                         const int32_t *counts, int32_t *members, double *panels, int32_t *indices,
                         double *distances, Size n, Size d, Size scratch_room, Size m, Size room, Size slots,
                         Size panel_count, Size k, Size formula, Size blanks, Size first, Size stop) {
  Size changes = 0;
  double found[LANES];
  for (Size set = first; set < stop; set++) {
    Size fresh = counts[2 * set] < room ? counts[2 * set] : room, size = 0;
    for (Size list = 2 * set; fresh && list < 2 * set + 2; list++)
      for (Size j = 0; j < counts[list] && j < room; j++, size++) {
        const double *row = rows + (members[size] = candidates[list * room + j]) * d;
        for (Size c = 0; c < d; c++) panels[(size / LANES * d + c) * LANES + size % LANES] = row[c];
      }
    for (Size a = 0; a < fresh; a++)
      for (Size j = (a + 1) / LANES * LANES; j < size; j += LANES) {
        measure_panel(rows + members[a] * d, panels + j * d, weights, scratch, d, formula, blanks, found);
        for (Size b = j > a ? j : a + 1; b < j + LANES && b < size; b++) {
          if (members[a] == members[b]) continue;
          changes += offer(indices, distances, k, members[a], members[b], found[b - j]);
          changes += offer(indices, distances, k, members[b], members[a], found[b - j]);
        }
      }
  }
  return changes;
}
