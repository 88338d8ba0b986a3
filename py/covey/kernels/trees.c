// Loops that take a tree one merge at a time.
#include "panels.h"

static Size root_of(int32_t *parents, Size row) {
  while (parents[row] != row) row = parents[row] = parents[parents[row]];
  return row;
}

INLINE double size_of(const double *tree, Size m, Size node) { return node > m ? tree[4 * (node - m - 1) + 3] : 1; }

// Replays merges, each named by a row from either side, as the branches and sizes of SciPy's linkage matrix.
KERNEL(void, link_merges, const int64_t *pairs OF(m, 2), int32_t *parents OF(nodes), double *tree OF(m, 4), Size m) {
  for (Size merge = 0; merge < m; merge++) {
    Size a = root_of(parents, pairs[2 * merge]), b = root_of(parents, pairs[2 * merge + 1]);
    parents[a] = parents[b] = m + 1 + merge;
    tree[4 * merge] = a < b ? a : b, tree[4 * merge + 1] = a < b ? b : a;
    tree[4 * merge + 3] = size_of(tree, m, a) + size_of(tree, m, b);
  }
}

// Hands each node's colour down to its children. A merge that is not `kept` gives its smaller child a new one.
KERNEL(void, colour_nodes, const double *tree OF(m, 4), const _Bool *kept OF(m), int64_t *colours OF(nodes), Size m) {
  for (Size merge = m - 1, splits = 0; merge >= 0; merge--) {
    Size a = tree[4 * merge], b = tree[4 * merge + 1], early = a < b ? a : b, late = a + b - early;
    colours[a] = colours[b] = colours[m + 1 + merge];
    if (!kept[merge]) colours[size_of(tree, m, early) < size_of(tree, m, late) ? early : late] = ++splits;
  }
}

// Prim's algorithm, for the turns from `first` to `stop`. The slots before `last` hold the rows outside the spanning
// tree: `links` has each one's number and its nearest row inside, `gaps` the distance. Each turn swaps the nearest
// into `last`, and updates the rest. No distance counts as less than either row's entry in `cores`.
KERNEL(void, prim, const double *rows OF(n, d), const double *weights OF(weight_count), double *scratch OF(room),
       double *panels OF(panel_count, d, LANES), int64_t *links OF(n, 2), double *gaps OF(n), const double *cores OF(n),
       Size n, Size d, Size formula, Size blanks, Size first BELOW(n), Size stop BELOW(n)) {
  Size nearest = 0;
  for (Size slot = 0; slot < n - first; slot++) nearest = gaps[slot] < gaps[nearest] ? slot : nearest;
  for (Size last = n - 1 - first; last > n - 1 - stop; last--) {
    Size row = links[2 * nearest], source = links[2 * nearest + 1];
    double gap = gaps[nearest], least = INFINITY, found[LANES];
    links[2 * nearest] = links[2 * last], links[2 * nearest + 1] = links[2 * last + 1], gaps[nearest] = gaps[last];
    links[2 * last] = row, links[2 * last + 1] = source, gaps[last] = gap;
    for (Size c = 0; c < d; c++)
      panels[(nearest / LANES * d + c) * LANES + nearest % LANES] = rows[links[2 * nearest] * d + c];
    nearest = 0;
    for (Size j = 0; j < last; j += LANES) {
      measure_panel(rows + row * d, panels + j * d, weights, scratch, d, formula, blanks, found);
      for (Size slot = j; slot < j + LANES && slot < last; slot++) {
        if (found[slot - j] < gaps[slot]) {
          double core = cores[row] > cores[links[2 * slot]] ? cores[row] : cores[links[2 * slot]];
          double reach = core > found[slot - j] ? core : found[slot - j];
          if (reach < gaps[slot]) gaps[slot] = reach, links[2 * slot + 1] = row;
        }
        if (gaps[slot] < least) least = gaps[slot], nearest = slot;
      }
    }
  }
}

// Gruvaeus and Wainer's order: each merge has its children `turned` so that their nearest `ends` meet.
KERNEL(void, join_ends, const double *rows OF(n, d), const double *weights OF(weight_count), double *scratch OF(room),
       double *panel OF(d, LANES), const double *tree OF(m, 4), int32_t *ends OF(nodes, 2), int32_t *turned OF(nodes),
       Size n, Size d, Size formula, Size blanks, Size first BELOW(m), Size stop UP_TO(m)) {
  for (Size merge = first; merge < stop; merge++) {
    Size a = tree[4 * merge], b = tree[4 * merge + 1];
    double least = INFINITY, found[LANES];
    for (Size c = 0; c < d; c++)
      for (int end = 0; end < 2; end++) panel[c * LANES + end] = rows[ends[2 * b + end] * d + c];
    for (int turn_a = 0; turn_a < 2; turn_a++) {
      measure_panel(rows + ends[2 * a + !turn_a] * d, panel, weights, scratch, d, formula, blanks, found);
      for (int turn_b = 0; turn_b < 2; turn_b++)
        if (found[turn_b] < least) least = found[turn_b], turned[a] = turn_a, turned[b] = turn_b;
    }
    ends[2 * (n + merge)] = ends[2 * a + turned[a]], ends[2 * (n + merge) + 1] = ends[2 * b + !turned[b]];
  }
}

// Genie's `state`: the sum of the differences in size between all pairs of clusters; how many different sizes there
// are; the smallest size when an edge was last forced; and the edge before which none touches a cluster of that size.
enum { DIFFERENCES, KINDS, FORCED_SIZE, CURSOR };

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

// Genie's merges from `first` to `stop`. `pairs` are the edges, shortest first. `next` links those not yet taken,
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
