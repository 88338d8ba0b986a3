// Graphs in compressed sparse rows: building the neighbour graph, and the steps of the Leiden algorithm.
#include "panels.h"
#include "series.h"

// The place of `row` in the list of `other`, or k.
INLINE Size place_in(const int32_t *indices, Size k, Size other, Size row) {
  Size place = 0;
  while (place < k && indices[other * k + place] != row) place++;
  return place;
}

// Each row's weights, exp(-rate * (distance - nearest)). Adds to `degrees` the edges that only the other end lists.
KERNEL(void, graph_weigh, const int32_t *indices OF(n, k), const double *distances OF(n, k), double *directed OF(n, k),
       int32_t *degrees OF(n), Size k, Size first BELOW(n), Size stop UP_TO(n)) {
  double target = logarithm(k + 1) / LN2;
  for (Size row = first; row < stop && k; row++) {
    const double *apart = distances + row * k;
    double *weights = directed + row * k, span = apart[k - 1] - apart[0], rate = 0;
    // The sum is convex in the rate, so Newton's steps from 0 rise to the answer. Ties can leave it none.
    for (int turn = 0; turn < 12; turn++) {
      double sum = 0, slope = 0;
      for (Size i = 0; i < k; i++) {
        double beyond = span > 0 ? (apart[i] - apart[0]) / span : 0;
        weights[i] = exponential(splat(-rate * beyond))[0];
        sum += weights[i], slope += beyond * weights[i];
      }
      if (sum < target * 1.0001 || slope < 1e-9) break;
      rate += logarithm(sum / target) * sum / slope;
    }
    for (Size i = 0; i < k; i++) degrees[indices[row * k + i]] += place_in(indices, k, indices[row * k + i], row) == k;
  }
}

// A row's own k edges come first. `free` is where the next of its other edges goes.
KERNEL(void, graph_symmetrise, const int32_t *indices OF(n, k), const double *directed OF(n, k),
       const int32_t *starts OF(bounds), int32_t *free OF(n), int32_t *targets OF(edges), double *weights OF(edges),
       Size k, Size first BELOW(n), Size stop UP_TO(n)) {
  for (Size row = first; row < stop; row++)
    for (Size i = 0; i < k; i++) {
      Size other = indices[row * k + i], place = place_in(indices, k, other, row);
      double out = directed[row * k + i], back = place < k ? directed[other * k + place] : 0;
      targets[starts[row] + i] = other, weights[starts[row] + i] = out + back - out * back;
      if (place == k) targets[free[other]] = row, weights[free[other]++] = out;
    }
}

// Sums weights by community in `tally`, which is all -1 between uses, and lists the communities met in `met`.
INLINE Size add_weight(double *tally, int32_t *met, Size count, Size community, double weight) {
  if (tally[community] < 0) tally[community] = 0, met[count++] = community;
  tally[community] += weight;
  return count;
}

// Numbers the labels from 0 with no gaps, in the same order.
static void close_gaps(int32_t *labels, int32_t *numbers, Size n) {
  for (Size i = 0; i < n; i++) numbers[i] = 0;
  for (Size i = 0; i < n; i++) numbers[labels[i]] = 1;
  for (Size i = 1; i < n; i++) numbers[i] += numbers[i - 1];
  for (Size i = 0; i < n; i++) labels[i] = numbers[labels[i]] - 1;
}

// Moves each node in a circular queue to the community that raises modularity most, and queues its neighbours.
// `state` is the queue's head and length, and the number of vacant communities; it, `lists` and `sums` start as zeros.
// `rate` is the resolution over the total strength. Returns the queue's length: 0, unless `budget` edges were looked at.
KERNEL(Size, leiden_move, const int32_t *starts OF(bounds), const int32_t *targets OF(edges),
       const double *weights OF(edges), const double *strengths OF(n), const int32_t *order OF(n),
       int32_t *communities OF(n), int32_t *lists OF(5, n), double *sums OF(2, n), int32_t *state OF(3), Size n,
       double rate, Size budget) {
  int32_t *met = lists, *sizes = lists + n, *vacant = lists + 2 * n, *queue = lists + 3 * n, *queued = lists + 4 * n;
  double *tally = sums, *volumes = sums + n;
  if (!state[1]) {
    for (Size i = 0; i < n; i++) sizes[communities[i]]++, volumes[communities[i]] += strengths[i];
    for (Size i = 0; i < n; i++) queue[state[1]++] = order[i], queued[i] = 1, tally[i] = -1;
    for (Size i = 0; i < n; i++)
      if (!sizes[i]) vacant[state[2]++] = i;
  }
  while (state[1] && budget > 0) {
    Size node = queue[state[0]], own = communities[node], best = own, count = add_weight(tally, met, 0, own, 0);
    state[0] = (state[0] + 1) % n, state[1]--, queued[node] = 0, budget -= 1 + starts[node + 1] - starts[node];
    for (Size e = starts[node]; e < starts[node + 1]; e++)
      count = add_weight(tally, met, count, communities[targets[e]], weights[e]);
    volumes[own] = --sizes[own] ? volumes[own] - strengths[node] : 0;
    // A move must gain more than rounding could, or nodes might circle for ever.
    double pull = rate * strengths[node], margin = 1e-10 * strengths[node];
    double most = tally[own] - pull * volumes[own] + margin;
    for (Size i = 0; i < count; i++) {
      double gain = tally[met[i]] - pull * volumes[met[i]];
      if (gain > most) most = gain, best = met[i];
      tally[met[i]] = -1;
    }
    if (most < 0 && sizes[own]) best = vacant[--state[2]];
    communities[node] = best, volumes[best] += strengths[node], sizes[best]++;
    if (best == own) continue;
    if (!sizes[own]) vacant[state[2]++] = own;
    for (Size e = starts[node]; e < starts[node + 1]; e++)
      if (!queued[targets[e]] && communities[targets[e]] != best)
        queued[targets[e]] = 1, queue[(state[0] + state[1]++) % n] = targets[e];
  }
  if (!state[1]) close_gaps(communities, met, n);
  return state[1];
}

// Joins each node that is still alone to the best part of its community. Both must be well connected to the rest of
// it: `cuts` holds the weight from each part to that rest. A first pass, before `joining`, fills `sums` from zeros.
KERNEL(void, leiden_refine, const int32_t *starts OF(bounds), const int32_t *targets OF(edges),
       const double *weights OF(edges), const double *strengths OF(n), const int32_t *order OF(n),
       const int32_t *communities OF(n), int32_t *parts OF(n), int32_t *lists OF(2, n), double *sums OF(4, n), Size n,
       double rate, Size joining, Size first BELOW(n), Size stop UP_TO(n)) {
  int32_t *met = lists, *joined = lists + n;
  double *tally = sums, *volumes = sums + n, *part_volumes = sums + 2 * n, *cuts = sums + 3 * n;
  for (Size node = first; !joining && node < stop; node++) {
    parts[node] = node, tally[node] = -1, volumes[communities[node]] += part_volumes[node] = strengths[node];
    for (Size e = starts[node]; e < starts[node + 1]; e++)
      if (communities[targets[e]] == communities[node]) cuts[node] += weights[e];
  }
  for (Size turn = first; joining && turn < stop; turn++) {
    Size node = order[turn], best = -1, count = 0;
    double volume = volumes[communities[node]], most = 0, link = 0;
    if (joined[node] || cuts[node] < rate * strengths[node] * (volume - strengths[node])) continue;
    for (Size e = starts[node]; e < starts[node + 1]; e++)
      if (communities[targets[e]] == communities[node])
        count = add_weight(tally, met, count, parts[targets[e]], weights[e]);
    for (Size i = 0; i < count; i++) {
      Size part = met[i];
      double gain = tally[part] - rate * strengths[node] * part_volumes[part];
      if (gain > most && cuts[part] >= rate * part_volumes[part] * (volume - part_volumes[part]))
        most = gain, best = part, link = tally[part];
      tally[part] = -1;
    }
    if (best < 0) continue;
    parts[node] = best, joined[node] = joined[best] = 1;
    part_volumes[best] += strengths[node], cuts[best] += cuts[node] - 2 * link;
  }
  if (joining && stop == n) close_gaps(parts, met, n);
}

// The graph whose nodes are the parts from `first` to `stop`, less its loops. `lists` and `tally` start as -1.
KERNEL(void, graph_aggregate, const int32_t *starts OF(bounds), const int32_t *targets OF(edges),
       const double *weights OF(edges), const double *strengths OF(n), const int32_t *parts OF(n),
       int32_t *lists OF(3, n), double *tally OF(m), int32_t *new_starts OF(new_bounds), int32_t *new_targets OF(edges),
       double *new_weights OF(edges), double *new_strengths OF(m), Size n, Size first BELOW(m), Size stop UP_TO(m)) {
  int32_t *met = lists, *heads = lists + n, *next = lists + 2 * n;
  for (Size node = n - 1; !first && node >= 0; node--) next[node] = heads[parts[node]], heads[parts[node]] = node;
  for (Size part = first; part < stop; part++) {
    Size count = 0, at = new_starts[part];
    for (Size node = heads[part]; node >= 0; node = next[node]) {
      new_strengths[part] += strengths[node];
      for (Size e = starts[node]; e < starts[node + 1]; e++)
        if (parts[targets[e]] != part) count = add_weight(tally, met, count, parts[targets[e]], weights[e]);
    }
    for (Size i = 0; i < count; i++) new_targets[at + i] = met[i], new_weights[at + i] = tally[met[i]], tally[met[i]] = -1;
    new_starts[part + 1] = at + count;
  }
}

// Adds to each node's row of `out` its neighbours' rows of `values`, each times the weight of its edge.
KERNEL(void, graph_diffuse, const int32_t *starts OF(bounds), const int32_t *targets OF(edges),
       const double *weights OF(edges), const double *values OF(n, d), double *restrict out OF(n, d), Size n, Size d) {
  for (Size node = 0, c; node < n; node++, out += d) {
    for (c = 0; c + LANES <= d; c += LANES) {  // So many sums stay in registers.
      Vector sums[VECTORS];
      for (int v = 0; v < VECTORS; v++) sums[v] = ((Vector *)(out + c))[v];
      for (Size e = starts[node]; e < starts[node + 1]; e++)
        for (int v = 0; v < VECTORS; v++) sums[v] += weights[e] * ((const Vector *)(values + targets[e] * d + c))[v];
      for (int v = 0; v < VECTORS; v++) ((Vector *)(out + c))[v] = sums[v];
    }
    for (; c < d; c++)
      for (Size e = starts[node]; e < starts[node + 1]; e++) out[c] += weights[e] * values[targets[e] * d + c];
  }
}
