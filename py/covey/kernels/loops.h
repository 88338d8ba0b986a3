// Shared by every loop. Loops vectorise across rows, add the columns in order and never fuse a
// multiply with an add, so every platform rounds alike and breaks ties alike.
#pragma once
#include <stddef.h>
#include <stdint.h>

#ifdef _WIN32
#define EXPORT __declspec(dllexport)
#else
#define EXPORT __attribute__((visibility("default")))
#endif
// A loop for Python to call. It is exported beside the text of its parameters, from which loader.py checks each call.
#define KERNEL(result, name, ...)                                                 \
  EXPORT const char *name##_signature(void) { return #result ": " #__VA_ARGS__; } \
  EXPORT result name(__VA_ARGS__)
// In that text: an array's shape, and the bound on a Size, which is never negative.
#define OF(...)
#define BELOW(size)
#define UP_TO(size)
#define INLINE static inline __attribute__((always_inline))
#define INFINITY __builtin_inf()

typedef ptrdiff_t Size;
// Two doubles: the widest vector that WebAssembly has. Comparing two of them gives a Mask.
typedef double Pair __attribute__((vector_size(16), aligned(8), may_alias));
typedef int64_t Mask __attribute__((vector_size(16), aligned(8), may_alias));
typedef double Four __attribute__((vector_size(32), aligned(8), may_alias));

// The widest vector of this build. Its lanes are different rows, so its width changes no result.
#ifdef __AVX512F__
#define WIDTH 8
#elif defined __AVX2__
#define WIDTH 4
#else
#define WIDTH 2
#endif
typedef double Vector __attribute__((vector_size(8 * WIDTH), aligned(8), may_alias));
typedef int64_t Masks __attribute__((vector_size(8 * WIDTH), aligned(8), may_alias));

INLINE Pair both(double value) { return (Pair){value, value}; }
INLINE Vector splat(double value) { return value - (Vector){0}; }

#define OVERLOADED INLINE __attribute__((overloadable))
#define SELECTIONS(V, M)                                                                         \
  OVERLOADED V choose(M mask, V yes, V no) { return (V)((mask & (M)yes) | (~mask & (M)no)); } \
  OVERLOADED V lesser(V a, V b) { return choose((M)(b < a), b, a); }                           \
  OVERLOADED V greater(V a, V b) { return choose((M)(a < b), b, a); }                          \
  OVERLOADED int any(M mask) { return __builtin_reduce_or(mask) != 0; }
SELECTIONS(Pair, Mask)
#if WIDTH > 2
SELECTIONS(Vector, Masks)
#endif
