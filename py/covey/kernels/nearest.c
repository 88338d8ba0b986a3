// Lists of nearest neighbours with no tree: by brute force, and by NN-descent.
#include "nearest.h"

// Offers every row to each of the `queries` from `first` to `stop`, which share a panel while it is in the cache.
KERNEL(void, nearest_scan, const double *rows OF(n, d), const double *weights OF(weight_count), double *scratch OF(room),
       const double *panels OF(panel_count, d, LANES), const int32_t *queries OF(m), int32_t *indices OF(n, k),
       double *distances OF(n, k), Size n, Size d, Size k, Size formula, Size blanks, Size first BELOW(m),
       Size stop UP_TO(m)) {
  double found[LANES];
  for (Size j = 0; j < n; j += LANES)
    for (Size q = first; q < stop; q++) {
      measure_panel(rows + queries[q] * d, panels + j * d, weights, scratch, d, formula, blanks, found);
      for (Size other = j; other < j + LANES && other < n; other++)
        if (other != queries[q]) offer(indices, distances, k, queries[q], other, found[other - j]);
    }
}

// Lowers the `least` distance from each of the `queries`, which are other rows, and notes the first row that near.
// Under EUCLIDEAN it is kept squared, and few roots are taken.
KERNEL(void, nearest_across, const double *rows OF(n, d), const double *weights OF(weight_count),
       double *scratch OF(room), const double *panels OF(panel_count, d, LANES), const double *queries OF(m, d),
       int64_t *places OF(m), double *least OF(m), Size n, Size d, Size formula, Size blanks, Size first BELOW(m),
       Size stop UP_TO(m)) {
  double found[LANES];
  int squared = formula == EUCLIDEAN;
  for (Size j = 0; j < n; j += LANES)
    for (Size q = first; q < stop; q++) {
      measure_panel(queries + q * d, panels + j * d, weights, scratch, d, squared ? SQUARES : formula, blanks, found);
      Masks nearer = {0};
      for (int v = 0; v < VECTORS; v++) nearer |= ((Vector *)found)[v] < least[q];
      for (Size lane = 0; any(nearer) && lane < LANES && j + lane < n; lane++) {
        if (!(found[lane] < least[q])) continue;
        if (!squared || __builtin_sqrt(found[lane]) < __builtin_sqrt(least[q])) places[q] = j + lane;
        least[q] = found[lane];
      }
    }
}

// A row's candidates are its neighbours, and the rows whose neighbour it is: first the new, then the old.
// `counts` says how many of each have come. Those beyond the room are sampled, by reservoir.
KERNEL(void, nearest_candidates, const int32_t *indices OF(n, k), const int32_t *before OF(n, k),
       int32_t *candidates OF(n, 2, room), int32_t *counts OF(n, 2), Size k, Size room, Size first BELOW(n),
       Size stop UP_TO(n)) {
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
KERNEL(Size, nearest_join, const double *rows OF(n, d), const double *weights OF(weight_count), double *scratch OF(scratch_room),
       const int32_t *candidates OF(m, 2, room), const int32_t *counts OF(m, 2), int32_t *members OF(slots),
       double *panels OF(panel_count, d, LANES), int32_t *indices OF(n, k), double *distances OF(n, k), Size d,
       Size room, Size k, Size formula, Size blanks, Size first BELOW(m), Size stop UP_TO(m)) {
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
