// The two steps of EM for a mixture of Gaussians and categories, over rows in panels.
//
// A component's whitener W is the inverse Cholesky factor of its covariance, so that the log of its weighted density
// is offset - |W (x - mean)|^2 / 2. A whitener has `width` columns: d, or 1 if it is diagonal. Tied components share one.
#include "panels.h"
#include "series.h"

// In the order of `FORMS` in algorithms/mixture/gaussians.py.
enum { SPHERICAL, DIAGONAL, TIED, FULL };

#define EACH_LANE _Pragma("unroll") for (int lane = 0; lane < LANES; lane++)
#define EACH_VECTOR _Pragma("unroll") for (int v = 0; v < VECTORS; v++)
// A membership below e to this power, about 1e-13, counts as none.
#define NEGLIGIBLE -30
#define LOG_2PI 1.8378770664093453

// One number for each row of a panel.
typedef Vector Line[VECTORS];

// Sums across the rows go by fours, so that they round alike at every width.
INLINE double dot(const Line a, const Line b) {
  Four sums = {0};
  for (int q = 0; q < LANES / 4; q++) sums += ((const Four *)a)[q] * ((const Four *)b)[q];
  return (sums[0] + sums[2]) + (sums[1] + sums[3]);
}

// Row `a` of the whitener, times the columns of `x`.
INLINE void whiten(const double *whitener, const Line *x, Size a, Size d, Line out) {
  Line sums = {0};
  for (Size b = 0; b <= a; b++) EACH_VECTOR sums[v] += whitener[a * d + b] * x[b][v];
  EACH_VECTOR out[v] = sums[v];
}

// Adds the products of the columns of `x`, each row counted by its share.
INLINE void add_squares(const Line *x, const Line shares, Size d, int diagonal, double *squares) {
  for (Size a = 0; a < d; a++) {
    Line shared;
    EACH_VECTOR shared[v] = shares[v] * x[a][v];
    if (diagonal) squares[a] += dot(shared, x[a]);
    else for (Size b = 0; b <= a; b++) squares[a * d + b] += dot(shared, x[b]);
  }
}

// The log of one component's weighted density. Under TIED, `x` has been whitened. `centre` is the whitened mean.
INLINE void log_density(const Line *x, const double *centre, const double *whitener, double offset, Size d, Size form,
                        Line out) {
  Line squares = {0}, z;
  for (Size a = 0; a < d; a++) {
    if (form == FULL) whiten(whitener, x, a, d, z);
    else if (form == TIED) EACH_VECTOR z[v] = x[a][v];
    else EACH_VECTOR z[v] = x[a][v] * whitener[a];
    EACH_VECTOR z[v] -= centre[a], squares[v] += z[v] * z[v];
  }
  EACH_VECTOR out[v] = offset - squares[v] * 0.5;
}

// Gives one row's blanks, which hold 0, their expected values under a component, and adds `share` of their covariance
// to `squares` (Ghahramani and Jordan, 1994). Returns what integrating them out adds to the log density there.
static double complete_row(double *row, const double *rests, const int32_t *places, Size count, const double *centre,
                           const double *whitener, Size d, Size width, double share, double *squares, double *system) {
  double gain = count * LOG_2PI / 2;
  if (width == 1) {
    for (Size i = 0; i < count; i++) {
      double scale = whitener[places[i]];
      row[places[i] * LANES] = centre[places[i]] / scale, squares[places[i]] += share / (scale * scale);
      gain -= logarithm(scale);
    }
    return gain;
  }
  // The normal equations for the least |W x - centre|, with their right side as a last column.
  Size stride = count + 1;
  for (Size i = 0; i < count * stride; i++) system[i] = 0;
  for (Size a = places[0]; a < d; a++) {
    const double *line = whitener + a * d, rest = rests[a * LANES];
    for (Size i = 0; i < count && places[i] <= a; i++) {
      system[i * stride + count] += line[places[i]] * rest;
      for (Size j = 0; j < count && places[j] <= a; j++) system[i * stride + j] += line[places[i]] * line[places[j]];
    }
  }
  // Gauss-Jordan elimination in place leaves the inverse, which is the covariance, beside the solution.
  for (Size i = 0; i < count; i++) {
    double *own = system + i * stride, pivot = own[i];
    gain -= logarithm(pivot) / 2, own[i] = 1;
    for (Size j = 0; j < stride; j++) own[j] /= pivot;
    for (Size other = 0; other < count; other++) {
      if (other == i) continue;
      double *line = system + other * stride, factor = line[i];
      line[i] = 0;
      for (Size j = 0; j < stride; j++) line[j] -= factor * own[j];
    }
  }
  for (Size i = 0; i < count; i++) {
    row[places[i] * LANES] = system[i * stride + count];
    for (Size j = 0; j <= i; j++) squares[places[i] * d + places[j]] += share * system[i * stride + j];
  }
  return gain;
}

// Copies a panel to `out`, completing each row. `places` lists the blank columns of each row, and ends with -1.
// The next d lines of `out` take centre - W x.
static void complete(const Line *x, const int32_t *places, const double *centre, const double *whitener, Size d,
                     Size width, const double *shares, double *squares, double *system, Line *out, double *gains) {
  for (Size a = 0; a < d; a++) {
    Line rest;
    EACH_VECTOR rest[v] = splat(centre[a]);
    for (Size b = 0; width > 1 && b <= a; b++) EACH_VECTOR rest[v] -= whitener[a * d + b] * x[b][v];
    EACH_VECTOR out[a][v] = x[a][v], out[d + a][v] = rest[v];
  }
  for (int lane = 0; lane < LANES; lane++, places += d + 1) {
    Size count = 0;
    while (places[count] >= 0) count++;
    double *row = (double *)out + lane, *rests = row + d * LANES, share = shares ? shares[lane] : 0;
    gains[lane] = count ? complete_row(row, rests, places, count, centre, whitener, d, width, share, squares, system) : 0;
  }
}

INLINE void add_chances(const int32_t *code, Size categories, const double *log_chances, double *restrict logs) {
  for (Size c = 0; c < categories; c++) EACH_LANE logs[lane] += log_chances[code[c * LANES + lane]];
}

// The E step for the panels from `first` to `stop`. Adds to each component's moments about the origin, to its
// `tallies` of the levels in `codes`, and to `totals`: the log likelihood, and the entropy of the labels. With `given`,
// memberships come from `labels` instead. Memberships are written out, and blanks read, only if their arrays are there.
KERNEL(void, mixture_expect, const double *panels OF(panel_count, d, LANES),
       const double *weights OF(panel_count, LANES), const int32_t *blanks OF(with_blanks, LANES, blank_room),
       const int32_t *codes OF(panel_count, categories, LANES), int32_t *labels OF(panel_count, LANES),
       const double *centres OF(k, d), const double *whiteners OF(shapes, d, width), const double *offsets OF(k),
       const double *log_chances OF(k, levels), double *sizes OF(k), double *sums OF(k, d),
       double *squares OF(shapes, d, width), double *tallies OF(k, levels), double *totals OF(2),
       double *scratch OF(room, LANES), double *memberships OF(written, k, LANES), Size d, Size with_blanks,
       Size blank_room, Size categories, Size k, Size width, Size levels, Size written, Size form, Size given,
       Size first BELOW(panel_count), Size stop UP_TO(panel_count)) {
  Line *logs = (Line *)scratch, *copy = logs + k, gains;
  double *system = (double *)(copy + 2 * d);
  Size shape_size = form == TIED ? 0 : d * width;
  for (Size panel = first; panel < stop; panel++) {
    const Line *x = (const Line *)panels + panel * d;
    const Vector *weight = (const Vector *)weights + panel * VECTORS;
    const int32_t *places = blanks + panel * LANES * blank_room, *code = codes + panel * categories * LANES;
    int32_t *label = labels + panel * LANES, gappy = 0;
    for (int lane = 0; with_blanks && !given && lane < LANES; lane++) gappy |= places[lane * blank_room] >= 0;
    int shared = form == TIED && !gappy;
    for (Size a = 0; shared && !given && a < d; a++) whiten(whiteners, x, a, d, copy[a]);
    for (Size j = 0; !given && j < k; j++) {
      const double *centre = centres + j * d, *whitener = whiteners + j * shape_size;
      const Line *rows = shared || gappy ? copy : x;
      if (gappy) complete(x, places, centre, whitener, d, width, 0, squares, system, copy, (double *)gains);
      log_density(rows, centre, whitener, offsets[j], d, form == TIED && gappy ? FULL : form, logs[j]);
      if (gappy) EACH_VECTOR logs[j][v] += gains[v];
      if (categories) add_chances(code, categories, log_chances + j * levels, (double *)logs[j]);
    }
    for (Size i = 0; given && i < k * LANES; i++) scratch[i] = label[i % LANES] == i / LANES ? 0 : -INFINITY;
    Line top, best = {0}, total = {0}, logged;
    EACH_VECTOR top[v] = logs[0][v];
    for (Size j = 1; j < k; j++)
      EACH_VECTOR best[v] = choose((Masks)(top[v] < logs[j][v]), splat(j), best[v]), top[v] = greater(top[v], logs[j][v]);
    for (Size j = 0; j < k; j++) {
      Masks counts = {0};
      EACH_VECTOR logs[j][v] -= top[v], counts |= (Masks)(logs[j][v] > NEGLIGIBLE);
      if (any(counts))
        EACH_VECTOR total[v] += logs[j][v] = choose((Masks)(logs[j][v] > NEGLIGIBLE), exponential(logs[j][v]), splat(0));
      else logs[j][0] = splat(-1);
    }
    for (int lane = 0; lane < LANES; lane++)
      label[lane] = ((double *)best)[lane], ((double *)logged)[lane] = logarithm(((double *)total)[lane]);
    double entropy = dot(weight, logged);
    totals[0] += dot(weight, top) + entropy, totals[1] += entropy;
    EACH_VECTOR total[v] = weight[v] / total[v];
    if (shared) add_squares(x, weight, d, 0, squares);
    for (Size j = 0; j < k; j++) {
      if (logs[j][0][0] < 0) continue;
      Line shares;
      EACH_VECTOR shares[v] = logs[j][v] * total[v];
      if (written) EACH_VECTOR ((Line *)memberships)[panel * k + j][v] = shares[v];
      sizes[j] += dot(logs[j], total);
      const double *share = (const double *)shares, *whitener = whiteners + j * shape_size;
      double *square = squares + j * shape_size;
      if (gappy) complete(x, places, centres + j * d, whitener, d, width, share, square, system, copy, (double *)gains);
      const Line *rows = gappy ? copy : x;
      for (Size a = 0; a < d; a++) sums[j * d + a] += dot(shares, rows[a]);
      if (!shared) add_squares(rows, shares, d, form <= DIAGONAL, square);
      for (int lane = 0; categories && lane < LANES; lane++)
        for (Size c = 0; c < categories; c++) tallies[j * levels + code[c * LANES + lane]] += share[lane];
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
KERNEL(void, mixture_maximise, const double *sizes OF(k), const double *sums OF(k, d),
       double *squares OF(shapes, d, width), const double *floors OF(d), double *means OF(k, d),
       double *centres OF(k, d), double *whiteners OF(shapes, d, width), double *offsets OF(k), Size k, Size d,
       Size width, Size form) {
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

// The M step for categories. Each level's tally gains `prior` times its share, and the levels of a category adjoin.
KERNEL(void, mixture_chances, const double *tallies OF(k, width), const int64_t *owners OF(levels),
       const double *shares OF(levels), double *chances OF(k, width), double *log_chances OF(k, width), Size k,
       Size width, Size levels, double prior) {
  for (Size j = 0; j < k * width; j += width)
    for (Size first = 0, stop = 0; first < levels; first = stop) {
      double total = 0;
      for (; stop < levels && owners[stop] == owners[first]; stop++)
        total += chances[j + stop] = tallies[j + stop] + prior * shares[stop];
      for (Size i = j + first; i < j + stop; i++) log_chances[i] = logarithm(chances[i] /= total);
    }
}
