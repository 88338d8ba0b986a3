// A panel holds LANES rows column by column, so that one row is measured against all of them at once.
#include "loops.h"

enum { LANES = 16, PAIRS = LANES / 2, VECTORS = LANES / WIDTH };
// So many rows against a panel make eight sums, which keep the adders busy and still fit in registers.
enum { ABREAST = 8 / VECTORS };
enum { SQUARES, EUCLIDEAN, MANHATTAN, CHEBYSHEV };

// From `count` rows, which is 1 or ABREAST, to the panel. `formula` is SQUARES, MANHATTAN or CHEBYSHEV.
// Both are constants, so that the loop has no branches.
INLINE void sweep(const double *rows, int count, const double *panel, Size d, int formula, Vector *out) {
  Vector sums[ABREAST * VECTORS] = {0};
  for (Size c = 0; c < d; c++)
#pragma unroll
    for (int v = 0; v < count * VECTORS; v++) {
      Vector step = rows[v / VECTORS * d + c] - ((const Vector *)panel)[c * VECTORS + v % VECTORS];
      if (formula == SQUARES) sums[v] += step * step;
      else if (formula == MANHATTAN) sums[v] += __builtin_elementwise_abs(step);
      else sums[v] = greater(sums[v], __builtin_elementwise_abs(step));
    }
  for (int v = 0; v < count * VECTORS; v++) out[v] = sums[v];
}

// From `row` to each row of the panel, by any formula of distances.c.
void measure_panel(const double *row, const double *panel, const double *weights, double *scratch, Size d,
                   Size formula, Size blanks, double *out);
