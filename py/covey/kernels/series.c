// The logarithm of series.h, for Python.
#include "series.h"

EXPORT void logarithms(const double *values, double *out, Size n) {
  for (Size i = 0; i < n; i++) {
    double x = values[i];
    out[i] = x != x ? x : binary_logarithm(x > 1e-307 ? x : 1e-307);
  }
}
