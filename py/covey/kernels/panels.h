// A panel holds LANES rows column by column, so that one row is measured against all of them at once.
#include "loops.h"

enum { LANES = 16, PAIRS = LANES / 2 };
enum { SQUARES, EUCLIDEAN, MANHATTAN, CHEBYSHEV };

// `formula` is SQUARES, MANHATTAN or CHEBYSHEV, and a constant, so that the loop has no branches.
INLINE void sweep(const double *row, const double *panel, Size d, int formula, Pair *out) {
  Pair sums[PAIRS] = {0};
  for (Size c = 0; c < d; c++)
#pragma unroll
    for (int p = 0; p < PAIRS; p++) {
      Pair step = both(row[c]) - ((const Pair *)panel)[c * PAIRS + p];
      if (formula == SQUARES) sums[p] += step * step;
      else if (formula == MANHATTAN) sums[p] += __builtin_elementwise_abs(step);
      else sums[p] = greater(sums[p], __builtin_elementwise_abs(step));
    }
  for (int p = 0; p < PAIRS; p++) out[p] = sums[p];
}

// From `row` to each row of the panel, by any formula of distances.c.
void measure_panel(const double *row, const double *panel, const double *weights, double *scratch, Size d,
                   Size formula, Size blanks, double *out);
