// The two steps of EM for a mixture of Gaussians, over rows in panels.
//
// A component's whitener W is the inverse Cholesky factor of its covariance, so that the log of its weighted density
// is offset - |W (x - mean)|^2 / 2. A whitener has `width` columns: d, or 1 if it is diagonal. Tied components share one.
#include "panels.h"
#include "series.h"

// In the order of `FORMS` in algorithms/mixture/gaussians.py.
enum { SPHERICAL, DIAGONAL, TIED, FULL };

#define EACH_PAIR _Pragma("unroll") for (int p = 0; p < PAIRS; p++)
// A membership below e to this power, about 1e-13, counts as none.
#define NEGLIGIBLE -30
#define LOG_2PI 1.8378770664093453

typedef Pair Line[PAIRS];

INLINE double dot(const Line a, const Line b) {
  Pair sums[2] = {0};
  EACH_PAIR sums[p % 2] += a[p] * b[p];
  return (sums[0] + sums[1])[0] + (sums[0] + sums[1])[1];
}

// Row `a` of the whitener, times the columns of `x`.
INLINE void whiten(const double *whitener, const Line *x, Size a, Size d, Line out) {
  Line sums = {0};
  for (Size b = 0; b <= a; b++) EACH_PAIR sums[p] += both(whitener[a * d + b]) * x[b][p];
  EACH_PAIR out[p] = sums[p];
}

// Adds the products of the columns of `x`, each row counted by its share.
INLINE void add_squares(const Line *x, const Line shares, Size d, int diagonal, double *squares) {
  for (Size a = 0; a < d; a++) {
    Line shared;
    EACH_PAIR shared[p] = shares[p] * x[a][p];
    if (diagonal) squares[a] += dot(shared, x[a]);
    else for (Size b = 0; b <= a; b++) squares[a * d + b] += dot(shared, x[b]);
  }
}

// The log of each component's weighted density. `centres` are the means after whitening.
INLINE void log_densities(const Line *x, const double *centres, const double *whiteners, const double *offsets, Size d,
                          Size k, Size width, Size form, Line *tied, Line *logs) {
  for (Size a = 0; form == TIED && a < d; a++) whiten(whiteners, x, a, d, tied[a]);
  for (Size j = 0; j < k; j++) {
    Line squares = {0}, z;
    for (Size a = 0; a < d; a++) {
      if (form == FULL) whiten(whiteners + j * d * width, x, a, d, z);
      else if (form == TIED) EACH_PAIR z[p] = tied[a][p];
      else EACH_PAIR z[p] = x[a][p] * both(whiteners[j * d + a]);
      EACH_PAIR z[p] -= both(centres[j * d + a]), squares[p] += z[p] * z[p];
    }
    EACH_PAIR logs[j][p] = both(offsets[j]) - squares[p] * both(0.5);
  }
}

// The E step for the panels from `first` to `stop`. Adds to each component's moments about the origin, and to
// `totals`: the log likelihood, and the entropy of the labels. With `given`, memberships come from `labels` instead.
// Memberships are written out only if there is room for them.
EXPORT void mixture_expect(const double *panels, const double *weights, int32_t *labels, const double *centres,
                           const double *whiteners, const double *offsets, double *sizes, double *sums, double *squares,
                           double *totals, double *scratch, double *memberships, Size panel_count, Size d, Size k,
                           Size shapes, Size width, Size room, Size written, Size form, Size given, Size first, Size stop) {
  Line *logs = (Line *)scratch;
  for (Size panel = first; panel < stop; panel++) {
    const Line *x = (const Line *)panels + panel * d;
    const Pair *weight = (const Pair *)weights + panel * PAIRS;
    int32_t *label = labels + panel * LANES;
    if (given)
      for (Size i = 0; i < k * LANES; i++) scratch[i] = label[i % LANES] == i / LANES ? 0 : -INFINITY;
    else log_densities(x, centres, whiteners, offsets, d, k, width, form, logs + k, logs);
    Line top, best = {0}, total = {0}, logged;
    EACH_PAIR top[p] = logs[0][p];
    for (Size j = 1; j < k; j++)
      EACH_PAIR best[p] = choose(top[p] < logs[j][p], both(j), best[p]), top[p] = greater(top[p], logs[j][p]);
    for (Size j = 0; j < k; j++) {
      Mask counts = {0};
      EACH_PAIR logs[j][p] -= top[p], counts |= logs[j][p] > both(NEGLIGIBLE);
      if (any(counts))
        EACH_PAIR total[p] += logs[j][p] = choose(logs[j][p] > both(NEGLIGIBLE), exp_pair(logs[j][p]), both(0));
      else logs[j][0] = both(-1);
    }
    for (int lane = 0; lane < LANES; lane++)
      label[lane] = ((double *)best)[lane], ((double *)logged)[lane] = logarithm(((double *)total)[lane]);
    double entropy = dot(weight, logged);
    totals[0] += dot(weight, top) + entropy, totals[1] += entropy;
    EACH_PAIR total[p] = weight[p] / total[p];
    if (form == TIED) add_squares(x, weight, d, 0, squares);
    for (Size j = 0; j < k; j++) {
      if (logs[j][0][0] < 0) continue;
      Line shares;
      EACH_PAIR shares[p] = logs[j][p] * total[p];
      if (written) EACH_PAIR ((Line *)memberships)[panel * k + j][p] = shares[p];
      sizes[j] += dot(logs[j], total);
      for (Size a = 0; a < d; a++) sums[j * d + a] += dot(shares, x[a]);
      if (form != TIED) add_squares(x, shares, d, form != FULL, squares + j * d * width);
    }
  }
}

// Writes the whitener of `covariance`, which is overwritten, and returns the log of its determinant. Each column's
// variance given the earlier ones is raised to its floor, which is the most likely covariance under that limit.
static double factorise(double *covariance, const double *floors, double *whitener, Size d) {
  double log_determinant = 0;
  // Row by row, the covariance becomes L D L', with D on the diagonal, and the whitener the inverse of L.
  for (Size a = 0; a < d; a++) {
    double *row = covariance + a * d, *inverse = whitener + a * d;
    for (Size b = 0; b < a; b++)
      for (Size c = 0; c < b; c++) row[b] -= row[c] * covariance[b * d + c];
    for (Size b = 0; b < d; b++) inverse[b] = a == b;
    for (Size b = 0; b < a; b++) {
      double slope = row[b] / covariance[b * d + b];
      row[a] -= slope * row[b], row[b] = slope;
      for (Size c = 0; c <= b; c++) inverse[c] -= slope * whitener[b * d + c];
    }
    if (!(row[a] > 1e-9 * floors[a])) row[a] = 1e-9 * floors[a];
  }
  for (Size a = 0; a < d; a++) {
    double variance = covariance[a * d + a] > floors[a] ? covariance[a * d + a] : floors[a];
    for (Size b = 0; b <= a; b++) whitener[a * d + b] /= __builtin_sqrt(variance);
    log_determinant -= logarithm(variance) / 2;
  }
  return log_determinant;
}

// The M step, from the moments of `mixture_expect`, whose `squares` it overwrites. No variance falls below its floor.
EXPORT void mixture_maximise(const double *sizes, const double *sums, double *squares, const double *floors,
                             double *means, double *centres, double *whiteners, double *offsets, Size k, Size d,
                             Size shapes, Size width, Size form) {
  double total = 0, log_determinant = 0, tiny = 1e-30;
  for (Size j = 0; j < k; j++) total += sizes[j];
  for (Size i = 0; i < k * d; i++) means[i] = sums[i] / (sizes[i / d] + tiny);
  for (Size j = 0; j < k; j++) {
    Size shape = form == TIED ? 0 : j;
    double *square = squares + shape * d * width, *whitener = whiteners + shape * d * width;
    const double *mean = means + j * d;
    if (form <= DIAGONAL) {
      double pooled = 0, floor = 0;
      for (Size a = 0; a < d; a++)
        square[a] = square[a] / (sizes[j] + tiny) - mean[a] * mean[a], pooled += square[a], floor += floors[a];
      log_determinant = 0;
      for (Size a = 0; a < d; a++) {
        double variance = form == SPHERICAL ? pooled / d : square[a], least = form == SPHERICAL ? floor / d : floors[a];
        whitener[a] = 1 / __builtin_sqrt(variance > least ? variance : least);
        log_determinant += logarithm(whitener[a]);
      }
    } else if (shape == j) {
      for (Size a = 0; a < d; a++) {
        // The ridge outweighs the rounding of the subtraction, so that columns which depend on others stay finite.
        square[a * d + a] += 1e-13 * square[a * d + a] + 1e-6 * floors[a] * sizes[j];
        for (Size b = 0; b <= a; b++) {
          for (Size i = j; i < (form == TIED ? k : j + 1); i++) square[a * d + b] -= sums[i * d + a] * means[i * d + b];
          square[a * d + b] /= form == TIED ? total : sizes[j] + tiny;
        }
      }
      log_determinant = factorise(square, floors, whitener, d);
    }
    offsets[j] = logarithm(sizes[j] / total + tiny) + log_determinant - d * LOG_2PI / 2;
    for (Size a = 0; a < d; a++) {
      double centre = form <= DIAGONAL ? whitener[a] * mean[a] : 0;
      for (Size b = 0; form > DIAGONAL && b <= a; b++) centre += whitener[a * d + b] * mean[b];
      centres[j * d + a] = centre;
    }
  }
}

EXPORT double mixture_log(double x) { return logarithm(x); }
