// The loop of assess/scores/agreement.py.
#include "loops.h"

// For each of `others`: how many pairs of rows both it and `labels` keep together, and how many it does alone.
// `table` must be zero, with room for every pair of labels, and is left so.
KERNEL(void, pairs_together, const int32_t *labels OF(n), const int32_t *others OF(m, n), int32_t *table OF(k, l),
       double *both OF(m), double *alone OF(m), Size n, Size m, Size k, Size l) {
  for (Size other = 0; other < m; other++) {
    for (Size i = 0; i < n; i++) table[labels[i] * l + others[other * n + i]]++;
    both[other] = alone[other] = 0;
    for (Size b = 0; b < l; b++) {
      double size = 0;
      for (Size a = 0; a < k; a++) {
        double count = table[a * l + b];
        both[other] += count * (count - 1) / 2, size += count, table[a * l + b] = 0;
      }
      alone[other] += size * (size - 1) / 2;
    }
  }
}
