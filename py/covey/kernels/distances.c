// Distances between rows. NaN is a blank, and the answer where a pair has no distance.
#include "panels.h"

// With those of panels.h, in the order of `Formula` in distances.py. From COSINE on, they are angles.
enum { GOWER = CHEBYSHEV + 1, JACCARD, PACKED_JACCARD, COSINE, PEARSON, SPEARMAN };

// Turns the m values, which are ranks among d, into ranks among themselves. Ties share their mean rank.
static void rank_again(double *values, Size m, double *below, Size d) {
  for (Size r = 0; r <= d; r++) below[r] = 0;
  for (Size i = 0; i < m; i++) below[(Size)values[i] + 1]++;
  for (Size r = 0; r < d; r++) below[r + 1] += below[r];
  for (Size i = 0; i < m; i++) values[i] = (below[(Size)values[i]] + below[(Size)values[i] + 1]) / 2;
}

// One minus the cosine or correlation, over the columns that both rows have.
static double angle(const double *a, const double *b, Size stride, Size d, Size formula, double *scratch) {
  double *x = scratch, *y = scratch + d, mean_x = 0, mean_y = 0, xx = 0, xy = 0, yy = 0;
  Size m = 0;
  for (Size c = 0; c < d; c++) {
    x[m] = a[c], y[m] = b[c * stride];
    m += x[m] == x[m] && y[m] == y[m];
  }
  if (formula == SPEARMAN) rank_again(x, m, y + d, d), rank_again(y, m, y + d, d);
  if (formula != COSINE) {
    // Summing from the first value makes a flat row's mean exact, so that it gets NaN and not noise.
    for (Size i = 0; i < m; i++) mean_x += x[i] - x[0], mean_y += y[i] - y[0];
    mean_x = x[0] + mean_x / m, mean_y = y[0] + mean_y / m;
  }
  for (Size i = 0; i < m; i++) {
    double u = x[i] - mean_x, v = y[i] - mean_y;
    xx += u * u, xy += u * v, yy += v * v;
  }
  return __builtin_fabs(1 - xy / __builtin_sqrt(xx * yy));
}

// Any formula but the angles, with or without blanks, to `count` vectors of a panel, or with no `count` to one
// plain row. Gower's numbers come scaled to 0-1 and its categories as codes.
INLINE void apart(const double *row, const double *others, int count, const double *weights, Size d, Size formula,
                  Vector *out) {
  Vector sum[2] = {0}, shared[2] = {0}, either[2] = {0}, none = {0};
  for (Size c = 0; c < d; c++)
    for (int v = 0; v < (count ? count : 1); v++) {
      Vector other = count ? ((const Vector *)others)[c * VECTORS + v] : splat(others[c]);
      Vector step = __builtin_elementwise_abs(row[c] - other);
      Masks filled = step == step;
      step = choose(filled, step, none), shared[v] += choose(filled, splat(weights[c]), none);
      if (formula == GOWER) sum[v] += weights[c] * lesser(step, splat(1));
      else if (formula == CHEBYSHEV) sum[v] = greater(sum[v], step);
      else if (formula != JACCARD) sum[v] += formula == MANHATTAN ? step : step * step;
      else sum[v] += weights[c] * step, either[v] += weights[c] * choose(filled, step + row[c] * other, none);
    }
  for (int v = 0; v < (count ? count : 1); v++) {
    if (formula == GOWER) sum[v] /= shared[v];
    else if (formula == JACCARD) sum[v] = choose(either[v] != none, sum[v] / either[v], none);
    else if (formula != CHEBYSHEV) sum[v] *= (double)d / shared[v];
    if (formula == EUCLIDEAN) sum[v] = __builtin_elementwise_sqrt(sum[v]);
    out[v] = choose(shared[v] == none, splat(__builtin_nan("")), sum[v]);
  }
}

// Jaccard's distance where each column holds the bits of 64 traits, with no blanks or weights.
static void count_traits(const double *row, const double *panel, Size d, double *out) {
  typedef uint64_t Bits __attribute__((may_alias));
  int32_t differing[LANES] = {0}, either[LANES] = {0};
  for (Size c = 0; c < d; c++)
    for (int lane = 0; lane < LANES; lane++) {
      Bits a = ((const Bits *)row)[c], b = ((const Bits *)panel)[c * LANES + lane];
      differing[lane] += __builtin_popcountll(a ^ b), either[lane] += __builtin_popcountll(a | b);
    }
  for (int lane = 0; lane < LANES; lane++) out[lane] = differing[lane] / (double)(either[lane] + !either[lane]);
}

// `formula` is SQUARES or EUCLIDEAN.
INLINE void straight(const double *rows, int count, const double *panel, Size d, Size formula, Vector *out) {
  sweep(rows, count, panel, d, SQUARES, out);
  for (int v = 0; formula == EUCLIDEAN && v < count * VECTORS; v++) out[v] = __builtin_elementwise_sqrt(out[v]);
}

void measure_panel(const double *row, const double *panel, const double *weights, double *scratch, Size d,
                   Size formula, Size blanks, double *out) {
  Vector *found = (Vector *)out;
  if (formula >= COSINE)
    for (int lane = 0; lane < LANES; lane++) out[lane] = angle(row, panel + lane, LANES, d, formula, scratch);
  else if (formula == PACKED_JACCARD) count_traits(row, panel, d, out);
  else if (blanks || formula > CHEBYSHEV) {
#pragma unroll
    for (Size each = SQUARES; each <= JACCARD; each++)  // One copy of the loop a formula keeps it free of branches.
      for (int v = 0; each == formula && v < VECTORS; v += 2) apart(row, panel + v * WIDTH, 2, weights, d, each, found + v);
  } else if (formula == MANHATTAN) sweep(row, 1, panel, d, MANHATTAN, found);
  else if (formula == CHEBYSHEV) sweep(row, 1, panel, d, CHEBYSHEV, found);
  else straight(row, 1, panel, d, formula, found);
}

// The stretch of the condensed matrix that belongs to the rows from `first` to `stop`.
KERNEL(void, measure_rows, const double *rows OF(n, d), const double *weights OF(d), double *scratch OF(room),
       const double *panels OF(panel_count, d, LANES), double *out OF(pair_count), Size n, Size d, Size formula,
       Size blanks, Size first BELOW(n), Size stop UP_TO(n)) {
  Vector found[ABREAST * VECTORS];
  // A tile of panels stays in the cache, and each row's part of it is written in one run.
  for (Size tile = first / LANES * LANES, span = (1024 / d + 1) * LANES; tile < n; tile += span)
    for (Size top = first; top < stop; top += ABREAST)
      for (Size j = top < tile ? tile : top / LANES * LANES; j < tile + span && j < n; j += LANES) {
        int together = formula <= EUCLIDEAN && !blanks && top + ABREAST <= stop;
        if (together) straight(rows + top * d, ABREAST, panels + j * d, d, formula, found);
        for (Size i = top; i < top + ABREAST && i < stop; i++) {
          double *from = (double *)found + (i - top) * LANES, *to = out + i * (2 * n - i - 3) / 2 - 1 + j;
          if (!together) measure_panel(rows + i * d, panels + j * d, weights, scratch, d, formula, blanks, from);
          if (i < j && j + LANES <= n)
            for (int v = 0; v < VECTORS; v++) ((Vector *)to)[v] = ((Vector *)from)[v];
          else
            for (Size lane = i < j ? 0 : i - j + 1; lane < LANES && j + lane < n; lane++) to[lane] = from[lane];
        }
      }
}

// Each of the m `queries` against all n rows.
KERNEL(void, measure_across, const double *rows OF(n, d), const double *weights OF(d), double *scratch OF(room),
       const double *panels OF(panel_count, d, LANES), const double *queries OF(m, d), double *out OF(m, n), Size n,
       Size d, Size m, Size formula, Size blanks) {
  double found[LANES];
  for (Size j = 0; j < n; j += LANES)
    for (Size i = 0; i < m; i++) {
      double *to = j + LANES <= n ? out + i * n + j : found;
      measure_panel(queries + i * d, panels + j * d, weights, scratch, d, formula, blanks, to);
      for (Size lane = 0; to == found && j + lane < n; lane++) out[i * n + j + lane] = found[lane];
    }
}

KERNEL(void, measure_pairs, const double *rows OF(n, d), const double *weights OF(d), double *scratch OF(room),
       const int64_t *pairs OF(m, 2), double *out OF(m), Size d, Size m, Size formula) {
  for (Size i = 0; i < m; i++) {
    const double *a = rows + pairs[2 * i] * d, *b = rows + pairs[2 * i + 1] * d;
    Vector found;
    if (formula >= COSINE) out[i] = angle(a, b, 1, d, formula, scratch);
    else apart(a, b, 0, weights, d, formula, &found), out[i] = found[0];
  }
}

// Slots up to `last` hold rows outside a spanning tree: `links` has each one's number and its nearest row
// inside, `gaps` the distance. Swaps `joined` into `last`, updates the rest, and returns the nearest slot.
// No distance counts as less than either row's entry in `cores`.
KERNEL(Size, relax, const double *rows OF(n, d), const double *weights OF(d), double *scratch OF(room),
       double *panels OF(panel_count, d, LANES), int64_t *links OF(n, 2), double *gaps OF(n), const double *cores OF(n),
       Size d, Size formula, Size blanks, Size joined BELOW(n), Size last BELOW(n)) {
  Size row = links[2 * joined], source = links[2 * joined + 1], nearest = 0;
  double gap = gaps[joined], least = INFINITY, found[LANES];
  links[2 * joined] = links[2 * last], links[2 * joined + 1] = links[2 * last + 1], gaps[joined] = gaps[last];
  links[2 * last] = row, links[2 * last + 1] = source, gaps[last] = gap;
  for (Size c = 0; c < d; c++)
    panels[(joined / LANES * d + c) * LANES + joined % LANES] = rows[links[2 * joined] * d + c];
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
  return nearest;
}
