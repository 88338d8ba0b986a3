// Distances between rows. NaN is a blank, and the answer where a pair has no distance.
#include "panels.h"

// With those of panels.h, in the order of `Formula` in distances.py. From COSINE on, they are angles.
enum { GOWER = CHEBYSHEV + 1, JACCARD, PACKED_JACCARD, GIVEN, GIVEN_SQUARES, COSINE, PEARSON, SPEARMAN };

// Turns the m values, which are ranks among d, into ranks among themselves. Ties share their mean rank.
static void rank_again(double *values, Size m, double *below, Size d) {
  for (Size r = 0; r <= d; r++) below[r] = 0;
  for (Size i = 0; i < m; i++) below[(Size)values[i] + 1]++;
  for (Size r = 0; r < d; r++) below[r + 1] += below[r];
  for (Size i = 0; i < m; i++) values[i] = (below[(Size)values[i]] + below[(Size)values[i] + 1]) / 2;
}

// One minus the cosine or correlation, over the columns that both rows have.
static double angle(const double *a, const double *b, Size d, Size formula, double *scratch) {
  double *x = scratch, *y = scratch + d, mean_x = 0, mean_y = 0, xx = 0, xy = 0, yy = 0;
  Size m = 0;
  for (Size c = 0; c < d; c++) {
    x[m] = a[c], y[m] = b[c * LANES];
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

// Any formula but the angles, with or without blanks, to two vectors of a panel.
// Gower's numbers come scaled to 0-1 and its categories as codes.
INLINE void apart(const double *row, const double *others, const double *weights, Size d, Size formula, Vector *out) {
  Vector sum[2] = {0}, shared[2] = {0}, either[2] = {0}, none = {0};
  for (Size c = 0; c < d; c++)
    for (int v = 0; v < 2; v++) {
      Vector other = ((const Vector *)others)[c * VECTORS + v];
      Vector step = __builtin_elementwise_abs(row[c] - other);
      Masks filled = step == step;
      step = choose(filled, step, none), shared[v] += choose(filled, splat(weights[c]), none);
      if (formula == GOWER) sum[v] += weights[c] * lesser(step, splat(1));
      else if (formula == CHEBYSHEV) sum[v] = greater(sum[v], step);
      else if (formula != JACCARD) sum[v] += formula == MANHATTAN ? step : step * step;
      else sum[v] += weights[c] * step, either[v] += weights[c] * choose(filled, step + row[c] * other, none);
    }
  for (int v = 0; v < 2; v++) {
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

// A row is its number, where its distances start in `given`, and the first row that they cover: earlier rows hold
// the rest. Rounding may have left a distance below 0.
static void look_up(const double *row, const double *panel, const double *given, Size formula, double *out) {
  for (int lane = 0; lane < LANES; lane++) {
    double at = panel[lane] >= row[2] ? row[1] + panel[lane] : panel[LANES + lane] + row[0];
    double distance = row[0] != panel[lane] && given[(Size)at] > 0 ? given[(Size)at] : 0;
    out[lane] = formula == GIVEN ? distance : distance * distance;
  }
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
    for (int lane = 0; lane < LANES; lane++) out[lane] = angle(row, panel + lane, d, formula, scratch);
  else if (formula >= GIVEN) look_up(row, panel, weights, formula, out);
  else if (formula == PACKED_JACCARD) count_traits(row, panel, d, out);
  else if (blanks || formula > CHEBYSHEV) {
#pragma unroll
    for (Size each = SQUARES; each <= JACCARD; each++)  // One copy of the loop a formula keeps it free of branches.
      for (int v = 0; each == formula && v < VECTORS; v += 2) apart(row, panel + v * WIDTH, weights, d, each, found + v);
  } else if (formula == MANHATTAN) sweep(row, 1, panel, d, MANHATTAN, found);
  else if (formula == CHEBYSHEV) sweep(row, 1, panel, d, CHEBYSHEV, found);
  else straight(row, 1, panel, d, formula, found);
}

// The stretch of the condensed matrix that belongs to the rows from `first` to `stop`.
KERNEL(void, measure_rows, const double *rows OF(n, d), const double *weights OF(weight_count), double *scratch OF(room),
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
KERNEL(void, measure_across, const double *rows OF(n, d), const double *weights OF(weight_count), double *scratch OF(room),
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
