// Loops over matrices of distances between clusters, or to medoids.
#include "panels.h"

// In the order of `METHODS` in algorithms/hierarchy/matrix.py.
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

// In a condensed matrix of `count` clusters, the distance between i < j is ROW(i, count)[j].
// NaN marks the distances of a cluster that is gone.
#define ROW(i, count) (matrix + (i) * (2 * (count) - (i) - 3) / 2 - 1)
#define AT(i, j) (*((i) < (j) ? ROW(i, count) + (j) : ROW(j, count) + (i)))
#define OFFER(i, j, gap) \
  if (gap <= gaps[i] && (gap < gaps[i] || (i ^ j) < (i ^ neighbours[i]))) gaps[i] = gap, neighbours[i] = j
// A walk down a column misses the cache at every row, so it asks for memory this many rows ahead.
enum { AHEAD = 24 };

KERNEL(void, scan_row, const double *matrix OF(pair_count), int32_t *neighbours OF(n), double *gaps OF(n),
       Size count UP_TO(n), Size i BELOW(n)) {
  double least = INFINITY;
  Size nearest = neighbours[i];
  for (Size j = 0; j < count; j++) {
    if (j + AHEAD < i) __builtin_prefetch(ROW(j + AHEAD, count) + i);
    // Along the row, whole runs are ruled out at once.
    for (; j > i && j % 8 == 0 && j + 8 < count; j += 8) {
      Masks near = {0};
      for (int v = 0; v < 8 / WIDTH; v++) near |= ((const Vector *)(ROW(i, count) + j))[v] <= least;
      if (any(near)) break;
    }
    if (j == i) continue;
    double gap = AT(i, j);
    if (__builtin_expect(gap <= least, 0) && (gap < least || (i ^ j) < (i ^ nearest))) least = gap, nearest = j;
  }
  gaps[i] = least, neighbours[i] = nearest;
}

// Turns squared distances into Ward's. A cluster's lightness is half the inverse of its size.
KERNEL(void, weigh_pairs, double *matrix OF(pair_count), const double *lightness OF(n), Size n) {
  for (Size i = 0; i < n; i++)
    for (Size j = i + 1; j < n; j++) ROW(i, n)[j] /= lightness[i] + lightness[j];
}

INLINE void join_cells(double *to_a, double *to_b, Size method, double between, double a, double b, double k) {
  *to_a = joined(method, *to_a, *to_b, between, a, b, k), *to_b = __builtin_nan("");
}

// Merges b into an earlier cluster a, where it stands.
KERNEL(void, update_row, double *matrix OF(pair_count), double *sizes OF(n), Size method, Size count UP_TO(n),
       Size a BELOW(n), Size b BELOW(n)) {
  double between = ROW(a, count)[b], *row = ROW(a, count), size = sizes[a], other = sizes[b];
#pragma unroll
  for (Size each = SINGLE; each <= MEDIAN; each++) {  // One copy of the loops a method keeps them free of branches.
    if (each != method) continue;
    for (Size k = 0; k < b; k++) {
      if (k + AHEAD < a) __builtin_prefetch(ROW(k + AHEAD, count) + a);
      if (k + AHEAD < b) __builtin_prefetch(ROW(k + AHEAD, count) + b);
      if (k != a) join_cells(&AT(a, k), ROW(k, count) + b, each, between, size, other, sizes[k]);
    }
    for (Size k = b + 1; k < count; k++) join_cells(row + k, ROW(b, count) + k, each, between, size, other, sizes[k]);
  }
  row[b] = __builtin_nan(""), sizes[a] += other;
}

// Brings the row of cluster a up to date with the merges from m on, which are those of a and of later clusters.
INLINE void merge_along(double *matrix, const double *sizes, const int32_t *pairs, const double *heights, Size method,
                        Size count, Size a, Size m, Size merges) {
  double *row = ROW(a, count), size = sizes[a];
  if (m < merges && pairs[2 * m] == a) {
    Size b = pairs[2 * m + 1];
    double between = heights[m++], other = sizes[b];
    for (Size k = a + 1; k < b; k++) {
      if (k + AHEAD < b) __builtin_prefetch(ROW(k + AHEAD, count) + b);
      row[k] = joined(method, row[k], ROW(k, count)[b], between, size, other, sizes[k]);
    }
    for (Size k = b + 1; k < count; k++) row[k] = joined(method, row[k], ROW(b, count)[k], between, size, other, sizes[k]);
    size += other;
  }
  for (; m < merges; m++) {
    Size c = pairs[2 * m], e = pairs[2 * m + 1];
    row[c] = joined(method, row[c], row[e], heights[m], sizes[c], sizes[e], size);
  }
}

// Rewrites the matrix in one pass through memory, as the `left` survivors of some merges, and finds their
// neighbours on the way. Each pair's first cluster survives; pairs rise. Does the rows from `first` to `stop`.
KERNEL(void, compact, double *matrix OF(pair_count), int32_t *neighbours OF(n), double *gaps OF(n),
       const double *sizes OF(n), const int32_t *survivors OF(n), const int32_t *pairs OF(n, 2),
       const double *heights OF(n), Size method, Size count UP_TO(n), Size left UP_TO(n), Size merges BELOW(n),
       Size first BELOW(n), Size stop UP_TO(n)) {
  for (Size i = first, m = 0; i < stop; i++) {
    while (m < merges && pairs[2 * m] < survivors[i]) m++;
    // Reading the row in order brings it into the cache sooner than the merges' jumps would.
    for (Size j = survivors[i] + 1; merges && j < count; j += 8) (void)((volatile double *)ROW(survivors[i], count))[j];
#pragma unroll
    for (Size each = SINGLE; each <= WARD; each++)  // One copy of the loops a method keeps them free of branches.
      if (each == method) merge_along(matrix, sizes, pairs, heights, each, count, survivors[i], m, merges);
    double *row = ROW(survivors[i], count), *out = ROW(i, left);
    for (Size j = i + 1; j < left;) {
      for (Pair least = both(gaps[i]); j + 4 <= left; j += 4) {
        Pair x = {row[survivors[j]], row[survivors[j + 1]]}, y = {row[survivors[j + 2]], row[survivors[j + 3]]};
        const Pair *theirs = (const Pair *)(gaps + j);
        if (any((x <= greater(least, theirs[0])) | (y <= greater(least, theirs[1])))) break;
        if (left < count) ((Pair *)(out + j))[0] = x, ((Pair *)(out + j))[1] = y;
      }
      for (Size end = j + 4; j < end && j < left; j++) {
        double gap = out[j] = row[survivors[j]];
        OFFER(i, j, gap);
        OFFER(j, i, gap);
      }
    }
  }
}

// out[i, j] = the least a[i, k] + b[k, j], over a block of i, k and j.
KERNEL(void, min_plus, const double *a OF(n, n), const double *b OF(n, n), double *out OF(n, n), Size n,
       Size i_first UP_TO(n), Size i_stop UP_TO(n), Size k_first UP_TO(n), Size k_stop UP_TO(n), Size j_first UP_TO(n),
       Size j_stop UP_TO(n)) {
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

// Adds to `losses` the total distance to the medoids if each candidate took the place of each medoid.
KERNEL(void, price_swaps, const double *candidates OF(m, n), const double *weights OF(n), const int32_t *labels OF(n),
       const double *nearest OF(n), const double *second OF(n), double *restrict losses OF(m, k), Size m, Size n, Size k) {
  for (Size c = 0; c < m; c++, candidates += n, losses += k) {
    double whole = 0;
    for (Size i = 0; i < n; i++) {
      Pair costs = lesser(both(candidates[i]), (Pair){nearest[i], second[i]}) * weights[i];
      whole += costs[0], losses[labels[i]] += costs[1] - costs[0];
    }
    for (Size medoid = 0; medoid < k; medoid++) losses[medoid] += whole;
  }
}
