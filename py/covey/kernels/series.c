// The logarithm of series.h, for Python.
#include "series.h"

KERNEL(double, natural_log, double x) { return logarithm(x); }

KERNEL(void, logarithms, const double *values OF(n), double *out OF(n), Size n) {
  for (Size i = 0; i < n; i++) {
    double x = values[i];
    out[i] = x != x ? x : binary_logarithm(x > 1e-307 ? x : 1e-307);
  }
}
