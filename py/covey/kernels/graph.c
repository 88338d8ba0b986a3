// Graphs in compressed sparse rows: building the neighbour graph, and the steps of the Leiden algorithm.
#include "series.h"

// The place of `row` in the list of `other`, or k.
INLINE Size place_in(const int32_t *indices, Size k, Size other, Size row) {
  Size place = 0;
  while (place < k && indices[other * k + place] != row) place++;
  return place;
}

// Each row's weights, exp(-rate * (distance - nearest)). Adds to `degrees` the edges that only the other end lists.
EXPORT void graph_weigh(const int32_t *indices, const double *distances, double *directed, int32_t *degrees, Size n,
                        Size k, Size first, Size stop) {
  double target = logarithm(k + 1) / LN2;
  for (Size row = first; row < stop && k; row++) {
    const double *apart = distances + row * k;
    double *weights = directed + row * k, span = apart[k - 1] - apart[0], rate = 0;
    // The sum is convex in the rate, so Newton's steps from 0 rise to the answer. Ties can leave it none.
    for (int turn = 0; turn < 12; turn++) {
      double sum = 0, slope = 0;
      for (Size i = 0; i < k; i++) {
        double beyond = span > 0 ? (apart[i] - apart[0]) / span : 0;
        weights[i] = exp_pair(both(-rate * beyond))[0];
        sum += weights[i], slope += beyond * weights[i];
      }
      if (sum < target * 1.0001 || slope < 1e-9) break;
      rate += logarithm(sum / target) * sum / slope;
    }
    for (Size i = 0; i < k; i++) degrees[indices[row * k + i]] += place_in(indices, k, indices[row * k + i], row) == k;
  }
}

// A row's own k edges come first. `free` is where the next of its other edges goes.
EXPORT void graph_symmetrise(const int32_t *indices, const double *directed, const int32_t *starts, int32_t *free,
                             int32_t *targets, double *weights, Size n, Size k, Size bounds, Size edges, Size first,
                             Size stop) {
  for (Size row = first; row < stop; row++)
    for (Size i = 0; i < k; i++) {
      Size other = indices[row * k + i], place = place_in(indices, k, other, row);
      double out = directed[row * k + i], back = place < k ? directed[other * k + place] : 0;
      targets[starts[row] + i] = other, weights[starts[row] + i] = out + back - out * back;
      if (place == k) targets[free[other]] = row, weights[free[other]++] = out;
    }
}
