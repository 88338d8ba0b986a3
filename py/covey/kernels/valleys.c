// The loops that measure valleys: principal axes, shortest paths from a border, and Fisher's discriminant.
#include "panels.h"

// As in arithmetic.py.
#define MOST_AXES 32

// Writes a times b to `out`, which starts as zeros.
KERNEL(void, multiply, const double *a OF(n, m), const double *b OF(m, d), double *restrict out OF(n, d), Size n,
       Size m, Size d) {
  for (Size i = 0, c; i < n; i++, a += m, out += d) {
    for (c = 0; c + LANES <= d; c += LANES) {  // So many sums stay in registers.
      Vector sums[VECTORS] = {0};
      for (Size j = 0; j < m; j++)
        for (int v = 0; v < VECTORS; v++) sums[v] += a[j] * ((const Vector *)(b + j * d + c))[v];
      for (int v = 0; v < VECTORS; v++) ((Vector *)(out + c))[v] = sums[v];
    }
    if (c == d - 1)  // The same sum, without a loop around each product.
      for (Size j = 0; j < m; j++) out[c] += a[j] * b[j * d + c];
    else
      for (Size j = 0; j < m && c < d; j++)
        for (Size rest = c; rest < d; rest++) out[rest] += a[j] * b[j * d + rest];
  }
}

// Gram-Schmidt on the `lines`, whose `inner` products are overwritten. A line whose square falls to its `least`
// becomes zeros: distances that no points could have give some a negative length.
KERNEL(void, orthogonalise, double *lines OF(m, n), double *inner OF(m, m), const double *least OF(m), Size m, Size n) {
  for (Size a = 0; a < m; a++) {
    double *own = inner + a * m, scale = own[a] > least[a] ? 1 / __builtin_sqrt(own[a]) : 0;
    for (Size i = 0; i < n; i++) lines[a * n + i] *= scale;
    for (Size b = a + 1; b < m; b++) {
      double share = own[b] * scale;
      for (Size i = 0; i < n; i++) lines[b * n + i] -= share * lines[a * n + i];
      for (Size c = b; c < m; c++) inner[b * m + c] -= share * (own[c] * scale);
    }
  }
}

typedef struct { double key, row; } Entry;

INLINE void push(Entry *heap, Size *count, double *best, Size row, double key) {
  if (!(key < best[row])) return;
  best[row] = key;
  Size at = (*count)++;
  for (; at && heap[(at - 1) / 2].key > key; at = (at - 1) / 2) heap[at] = heap[(at - 1) / 2];
  heap[at] = (Entry){key, row};
}

INLINE Entry pop(Entry *heap, Size *count) {
  Entry top = heap[0], last = heap[--*count];
  Size at = 0;
  for (Size child; (child = 2 * at + 1) < *count; at = child) {
    child += child + 1 < *count && heap[child + 1].key < heap[child].key;
    if (heap[child].key >= last.key) break;
    heap[at] = heap[child];
  }
  heap[at] = last;
  return top;
}

// Dijkstra's search through the rows that are `inside`, from `seeds` that start at `costs`. Writes the `limit` least
// distances in order, and returns how many there are. The heap needs room for every edge and seed.
KERNEL(Size, walk, const int32_t *starts OF(bounds), const int32_t *targets OF(edges), const double *lengths OF(edges),
       double *best OF(n), double *entries OF(room, 2), const _Bool *inside OF(n), const int32_t *seeds OF(seed_count),
       const double *costs OF(seed_count), double *out OF(limit), Size n, Size seed_count, Size limit) {
  Entry *heap = (Entry *)entries;
  Size count = 0, found = 0;
  for (Size row = 0; row < n; row++) best[row] = INFINITY;
  for (Size s = 0; s < seed_count; s++) push(heap, &count, best, seeds[s], costs[s]);
  while (count && found < limit) {
    Entry next = pop(heap, &count);
    Size row = next.row;
    if (next.key > best[row]) continue;
    out[found++] = next.key;
    for (Size e = starts[row]; e < starts[row + 1]; e++)
      if (inside[targets[e]]) push(heap, &count, best, targets[e], next.key + lengths[e]);
  }
  return found;
}

// Solves S x = b in place, by Cholesky's method, from the lower triangle of S.
static void solve(double *S, double *x, Size d) {
  for (Size a = 0; a < d; a++) {
    for (Size b = 0; b <= a; b++) {
      double rest = S[a * d + b];
      for (Size c = 0; c < b; c++) rest -= S[a * d + c] * S[b * d + c];
      S[a * d + b] = b < a ? rest / S[b * d + b] : __builtin_sqrt(rest);
    }
    for (Size c = 0; c < a; c++) x[a] -= S[a * d + c] * x[c];
    x[a] /= S[a * d + a];
  }
  for (Size a = d - 1; a >= 0; a--) {
    for (Size c = a + 1; c < d; c++) x[a] -= S[c * d + a] * x[c];
    x[a] /= S[a * d + a];
  }
}

// Each row's place on the discriminant between the rows before `split` and the rest, which puts their means at -1/2
// and 1/2. Row i is in fold i % folds, and is placed by the other folds' rows. The scratch arrays start at 0, and
// their last fold is for working in. The covariance is shrunk towards a sphere by d / (d + rows).
KERNEL(void, discriminant, const double *rows OF(n, d), double *places OF(n), double *restrict squares OF(slots, d, d),
       double *restrict sums OF(slots, 2, d), Size n, Size d, Size slots, Size split BELOW(n)) {
  Size folds = slots - 1;
  for (Size i = 0; i < n; i++) {
    const double *x = rows + i * d;
    double *square = squares + i % folds * d * d, *sum = sums + (i % folds * 2 + (i >= split)) * d;
    for (Size a = 0; a < d; a++) {
      sum[a] += x[a];
      for (Size b = 0; b <= a; b++) square[a * d + b] += x[a] * x[b];
    }
  }
  double *S = squares + folds * d * d, *first = sums + folds * 2 * d, *second = first + d;
  for (Size fold = 0; fold < folds; fold++) {
    double sizes[2] = {split, n - split}, trace = 0, length = 0, middle = 0;
    for (Size i = fold; i < n; i += folds) sizes[i >= split]--;
    for (Size a = 0; a < d; a++) {
      first[a] = second[a] = 0;
      for (Size b = 0; b <= a; b++) S[a * d + b] = 0;
      for (Size f = 0; f < folds; f++) {
        if (f == fold) continue;
        first[a] += sums[f * 2 * d + a] / sizes[0];
        second[a] += sums[(f * 2 + 1) * d + a] / sizes[1];
        for (Size b = 0; b <= a; b++) S[a * d + b] += squares[(f * d + a) * d + b];
      }
      for (Size b = 0; b <= a; b++) S[a * d + b] -= sizes[0] * first[a] * first[b] + sizes[1] * second[a] * second[b];
      trace += __builtin_fabs(S[a * d + a]);
    }
    double step[MOST_AXES], x[MOST_AXES];
    for (Size a = 0; a < d; a++) {
      S[a * d + a] += trace / (sizes[0] + sizes[1]) + 1e-9 * (first[a] * first[a] + second[a] * second[a]) + 1e-200;
      x[a] = step[a] = second[a] - first[a];
    }
    solve(S, x, d);
    for (Size a = 0; a < d; a++) length += x[a] * step[a], middle += x[a] * (first[a] + second[a]) / 2;
    for (Size i = fold; i < n; i += folds) {
      double place = -middle;
      for (Size a = 0; a < d; a++) place += x[a] * rows[i * d + a];
      places[i] = length > 0 ? place / length : 0;
    }
  }
}
