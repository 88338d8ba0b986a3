// Arithmetic for Python that rounds alike on every platform.
#include "series.h"

KERNEL(double, natural_log, double x) { return logarithm(x); }

KERNEL(void, logarithms, const double *values OF(n), double *out OF(n), Size n) {
  for (Size i = 0; i < n; i++) {
    double x = values[i];
    out[i] = x != x ? x : binary_logarithm(x > 1e-307 ? x : 1e-307);
  }
}

// Of each line, skipping NaN. Working from 0 to 1 keeps the squares accurate at 1e9 + x, and in range at 1e-200.
KERNEL(void, means_and_sds, const double *lines OF(m, n), const double *lows OF(m), const double *highs OF(m),
       double *means OF(m), double *sds OF(m), Size m, Size n) {
  for (Size line = 0; line < m; line++, lines += n) {
    double low = lows[line], span = highs[line] - low, count = 0, mean = 0, squares = 0, unit;
    // A spread in the last bits alone (0.1 + 0.2 beside 0.3) is rounding, not signal.
    int varies = span > 1e-15 * (-low > highs[line] ? -low : highs[line]);
    if (!varies) span = 1;
    for (Size i = 0; i < n; i++)
      if (!__builtin_isnan(unit = (lines[i] - low) / span)) mean += unit, count++;
    mean /= count ? count : 1;
    for (Size i = 0; i < n; i++)
      if (!__builtin_isnan(unit = (lines[i] - low) / span)) squares += (unit - mean) * (unit - mean);
    means[line] = low + mean * span, sds[line] = varies ? __builtin_sqrt(squares / (count ? count : 1)) * span : 0;
  }
}
