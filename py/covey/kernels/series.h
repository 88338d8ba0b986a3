// The exponential and the logarithm by their series, since each platform's own round differently.
#include "loops.h"

#define LN2 0.6931471805599453

// For x up to 0. Below -700 it gives 0.
INLINE Vector exponential(Vector x) {
  // Adding this rounds to a whole number, and leaves that in the lowest bits.
  const double shift = 0x1.8p52;
  Vector shifted = x * (1 / LN2) + shift, twos = shifted - shift;
  Vector r = x - twos * 0x1.62e42feep-1 - twos * 0x1.a39ef35793c76p-33, sum = splat(1. / 39916800);
  const double terms[] = {1. / 3628800, 1. / 362880, 1. / 40320, 1. / 5040, 1. / 720, 1. / 120, 1. / 24, 1. / 6, .5, 1, 1};
#pragma unroll
  for (int i = 0; i < 11; i++) sum = sum * r + terms[i];
  return choose((Masks)(x > -700), sum * (Vector)((((Masks)shifted & 4095) + 1023) << 52), splat(0));
}

// For x that is positive and normal. It is exact at powers of two.
INLINE double binary_logarithm(double x) {
  union { double real; int64_t bits; } mantissa = {x};
  // Taking away the bits of 0.7071, near root 1/2, leaves the mantissa between that and its double.
  int64_t twos = (mantissa.bits - 0x3fe6a0902de00d1b) >> 52;
  mantissa.bits -= twos * ((int64_t)1 << 52);
  double ratio = (mantissa.real - 1) / (mantissa.real + 1), sum = 1. / 21;
#pragma unroll
  for (int odd = 19; odd > 0; odd -= 2) sum = sum * (ratio * ratio) + 1. / odd;
  return 2 / LN2 * ratio * sum + twos;
}

INLINE double logarithm(double x) { return binary_logarithm(x) * LN2; }
