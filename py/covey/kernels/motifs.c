// The loop of motifs.py.
#include "loops.h"

#define STATISTICS 5
#define ORDERS 3

// The share of values above zero, and on each side their mean root and their extreme. Under `least` is zero.
INLINE void summarise(const double *values, Size count, double least, double *out) {
  double above = 0, rise = 0, fall = 0, highest = 0, lowest = 0;
  for (Size t = 0; t < count; t++) {
    double size = __builtin_fabs(values[t]), value = size > least ? values[t] : 0, root = __builtin_sqrt(size);
    above += value > 0, rise += value > 0 ? root : 0, fall += value < 0 ? root : 0;
    highest = value > highest ? value : highest, lowest = value < lowest ? value : lowest;
  }
  if (count <= 0) return;
  out[0] = above / count, out[1] = rise / count, out[2] = fall / count, out[3] = highest, out[4] = lowest;
}

// Summarises each row about its mean, and then its differences at lags of 1, 2, 4 and so on, while `out` has room.
KERNEL(void, motifs, const double *rows OF(n, m), double *out OF(n, d), double *smooth OF(m), double *steps OF(m),
       Size n, Size m, Size d, Size first UP_TO(n), Size last UP_TO(n)) {
  for (Size i = first; i < last && d >= STATISTICS; i++) {
    double sum = 0, size = 0, *next = out + i * d, *end = next + d - STATISTICS * ORDERS;
    for (Size t = 0; t < m; t++) sum += smooth[t] = rows[i * m + t], size += __builtin_fabs(smooth[t]);
    for (Size t = 0; t < m; t++) steps[t] = smooth[t] - sum / m;
    // A straight stretch has no bends but those of rounding.
    double least = 1e-9 * size / m;
    summarise(steps, m, least, next);
    next += STATISTICS;
    for (Size lag = 1, length = m; next <= end && lag < m; length -= lag, lag *= 2) {
      for (Size order = 1; order <= ORDERS; order++, next += STATISTICS) {
        const double *from = order == 1 ? smooth : steps;
        for (Size t = 0; t < length - order * lag; t++) steps[t] = from[t + lag] - from[t];
        summarise(steps, length - order * lag, least, next);
      }
      for (Size t = 0; t < length - lag; t++) smooth[t] = (smooth[t] + smooth[t + lag]) / 2;
    }
  }
}
