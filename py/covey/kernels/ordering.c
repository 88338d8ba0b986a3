// The hashes behind the canonical order of metrics/ordering.py. Each loop does the rows from `first` to `stop`.
#include "loops.h"

// MurmurHash3's mixing step.
INLINE uint64_t mixed(uint64_t key) {
  key = (key ^ key >> 33) * 0xFF51AFD7ED558CCDu;
  return key ^ key >> 33;
}

// Each cell is hashed by its rounded value. The first pass adds those into `sums`. The second hashes each row by its
// cells and their columns' sums, and each column by its cells and their rows.
KERNEL(void, hash_lines, const double *matrix OF(n, d), const double *scales OF(d), uint64_t *restrict cells OF(d),
       uint64_t *restrict sums OF(d), uint64_t *row_keys OF(n), uint64_t *restrict column_keys OF(d), Size d,
       Size is_second, Size first BELOW(n), Size stop UP_TO(n)) {
  for (Size i = first; i < stop; i++) {
    uint64_t key = 0;
    for (Size c = 0; c < d; c++) {
      union { double real; uint64_t bits; } value = {__builtin_rint(matrix[i * d + c] * scales[c]) + 0.0};
      cells[c] = mixed(value.bits);
      if (is_second) key += mixed(cells[c] + sums[c]);
      else sums[c] += cells[c];
    }
    for (Size c = 0; is_second && c < d; c++) column_keys[c] += mixed(cells[c] + key);
    row_keys[i] = key;
  }
}

// Copies the matrix in a new order, rounding each column that has a scale.
KERNEL(void, gather_rounded, const double *matrix OF(n, d), const double *scales OF(d), const int64_t *rows OF(n),
       const int64_t *columns OF(d), double *out OF(n, d), Size n, Size d, Size first BELOW(n), Size stop UP_TO(n)) {
  for (Size i = first; i < stop; i++)
    for (Size c = 0; c < d; c++) {
      if (i + 8 < n) __builtin_prefetch(matrix + rows[i + 8] * d + c);
      double value = matrix[rows[i] * d + columns[c]], scale = scales[columns[c]];
      out[i * d + c] = scale ? __builtin_rint(value * scale) / scale : value;
    }
}
