// The order in which Genie takes the edges of a spanning tree.
#include "loops.h"

// `state`: the sum of the differences in size between all pairs of clusters; how many different sizes there are; the
// smallest size when an edge was last forced; and the edge before which none touches a cluster of that size.
enum { DIFFERENCES, KINDS, FORCED_SIZE, CURSOR };

static Size root_of(int32_t *parents, Size row) {
  while (parents[row] != row) row = parents[row] = parents[parents[row]];
  return row;
}

// Adds or removes one cluster of `size` in `census`, which lists each size and its count. Returns the smallest size.
static double count_cluster(double *census, double *state, double size, double change) {
  Size kinds = state[KINDS], at = kinds;
  double smallest = size;
  for (Size i = 0; i < kinds; i++) {
    state[DIFFERENCES] += change * census[2 * i + 1] * __builtin_fabs(census[2 * i] - size);
    if (census[2 * i] == size) at = i;
    if (census[2 * i] < smallest) smallest = census[2 * i];
  }
  if (at == kinds) census[2 * at] = size, census[2 * at + 1] = 0, kinds++;
  if (!(census[2 * at + 1] += change)) kinds--, census[2 * at] = census[2 * kinds], census[2 * at + 1] = census[2 * kinds + 1];
  state[KINDS] = kinds;
  return smallest;
}

// Takes the merges from `first` to `stop`. `pairs` are the edges, shortest first. `next` links those not yet taken,
// and its last entry heads the list. An edge is forced while the Gini index of the sizes is above `threshold`.
KERNEL(void, genie_merge, const int64_t *pairs OF(m, 2), int32_t *taken OF(m), int32_t *next OF(n),
       int32_t *parents OF(n), double *sizes OF(n), double *census OF(n, 2), double *state OF(4), Size m, Size n,
       double total, double threshold, Size first BELOW(m), Size stop UP_TO(m)) {
  for (Size row = 0; !first && row < n; row++) count_cluster(census, state, sizes[row], 1);
  double smallest = INFINITY;
  for (Size i = 0; i < state[KINDS]; i++) smallest = census[2 * i] < smallest ? census[2 * i] : smallest;
  for (Size merge = first; merge < stop; merge++) {
    int forced = state[DIFFERENCES] / ((m - merge) * total) > threshold;
    Size before = forced && state[FORCED_SIZE] == smallest ? (Size)state[CURSOR] : m, a, b;
    for (;; before = next[before]) {
      a = root_of(parents, pairs[2 * next[before]]), b = root_of(parents, pairs[2 * next[before] + 1]);
      if (!forced || sizes[a] == smallest || sizes[b] == smallest) break;
    }
    taken[merge] = next[before], next[before] = next[taken[merge]];
    if (forced) state[FORCED_SIZE] = smallest, state[CURSOR] = before;
    else if (state[CURSOR] == taken[merge]) state[CURSOR] = m;
    count_cluster(census, state, sizes[a], -1), count_cluster(census, state, sizes[b], -1);
    parents[b] = a, sizes[a] += sizes[b];
    smallest = count_cluster(census, state, sizes[a], 1);
  }
}
