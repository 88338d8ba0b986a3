// Loops over matrices of distances between clusters.
#include "panels.h"

// In the order of `METHODS` in matrices.py.
enum { SINGLE, COMPLETE, AVERAGE, WEIGHTED, WARD, CENTROID, MEDIAN };

// Lance and Williams: the distance from the union of a and b to a third cluster of size k.
// The last three formulas work on squared distances.
INLINE double joined(Size method, double to_a, double to_b, double between, double a, double b, double k) {
  switch (method) {
    case SINGLE: return to_b < to_a ? to_b : to_a;
    case COMPLETE: return to_a < to_b ? to_b : to_a;
    case AVERAGE: return to_a + (to_b - to_a) * (b / (a + b));
    case WEIGHTED: return (to_a + to_b) / 2;
    case WARD: return ((a + k) * to_a + (b + k) * to_b - k * between) / (a + b + k);
    case CENTROID: return (a * to_a + b * to_b - a * b / (a + b) * between) / (a + b);
    default: return (to_a + to_b) / 2 - between / 4;
  }
}

#define AT(i, j) matrix[(i) < (j) ? starts[i] + (j) : starts[j] + (i)]

// The nearest of the `count` live clusters to each of the queries from `first` to `stop`.
// With the queries in the inner loop, walks down neighbouring columns share their cache lines.
EXPORT void scan_matrix(const double *matrix, const int64_t *starts, const int32_t *live, const int32_t *queries,
                        int32_t *neighbours, double *gaps, Size pair_count, Size n, Size count, Size first, Size stop) {
  for (Size i = first; i < stop; i++) gaps[queries[i]] = INFINITY;
  for (Size at = 0; at < count; at++)
    for (Size i = first, k = live[at]; i < stop; i++) {
      Size q = queries[i];
      if (q == k) continue;
      double gap = AT(q, k);
      if (gap <= gaps[q] && (gap < gaps[q] || (q ^ k) < (q ^ neighbours[q]))) gaps[q] = gap, neighbours[q] = k;
    }
}

// Applies the merges from `first` to `stop`, which share no cluster. Each union takes its first member's place.
EXPORT void update_matrix(double *matrix, const int64_t *starts, int32_t *live, const int32_t *pairs,
                          const double *heights, double *sizes, int32_t *parts, Size pair_count, Size n,
                          Size method, Size count, Size first, Size stop) {
  enum { BYSTANDER, KEPT, GONE };
  for (Size m = first; m < stop; m++) parts[pairs[2 * m]] = KEPT, parts[pairs[2 * m + 1]] = GONE;
#define JOINED(m, to_a, to_b, k) \
  joined(method, to_a, to_b, heights[m], sizes[pairs[2 * (m)]], sizes[pairs[2 * (m) + 1]], k)
#define TO(m, k) JOINED(m, AT(pairs[2 * (m)], k), AT(pairs[2 * (m) + 1], k), sizes[k])
  for (Size at = 0, kept = 0; at < count; at++) {
    Size k = live[at];
    if (parts[k] != GONE) live[kept++] = k;
    if (parts[k] == BYSTANDER)
      for (Size m = first; m < stop; m++) AT(pairs[2 * m], k) = TO(m, k);
  }
  for (Size m = first; m < stop; m++) {
    Size a = pairs[2 * m], b = pairs[2 * m + 1];
    for (Size later = m + 1; later < stop; later++) {
      Size c = pairs[2 * later], e = pairs[2 * later + 1];
      AT(a, c) = JOINED(later, TO(m, c), TO(m, e), sizes[a] + sizes[b]);
    }
    sizes[a] += sizes[b], parts[a] = BYSTANDER;
  }
}

// out[i, j] = the least a[i, k] + b[k, j], over a block of i, k and j.
EXPORT void min_plus(const double *a, const double *b, double *out, Size n, Size i_first, Size i_stop,
                     Size k_first, Size k_stop, Size j_first, Size j_stop) {
  Size j = j_first;
  for (; j + LANES <= j_stop; j += LANES)
    for (Size i = i_first; i < i_stop; i++) {
      Pair least[PAIRS];
      for (int p = 0; p < PAIRS; p++) least[p] = both(INFINITY);
      for (Size k = k_first; k < k_stop; k++)
        for (int p = 0; p < PAIRS; p++)
          least[p] = lesser(least[p], both(a[i * n + k]) + ((const Pair *)(b + k * n + j))[p]);
      for (int p = 0; p < PAIRS; p++) ((Pair *)(out + i * n + j))[p] = least[p];
    }
  for (; j < j_stop; j++)
    for (Size i = i_first; i < i_stop; i++) {
      double least = INFINITY;
      for (Size k = k_first; k < k_stop; k++)
        if (a[i * n + k] + b[k * n + j] < least) least = a[i * n + k] + b[k * n + j];
      out[i * n + j] = least;
    }
}
