#include "loops.h"

EXPORT void squares(const double *row, const double *columns, double *out, Size d, Size n) {
  for (Size j = 0; j < n; j++) {
    out[j] = 0;
    for (Size c = 0; c < d; c++) out[j] += (row[c] - columns[c * n + j]) * (row[c] - columns[c * n + j]);
  }
}
