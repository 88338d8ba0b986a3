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
#define INLINE static inline __attribute__((always_inline))
#define INFINITY __builtin_inf()

typedef ptrdiff_t Size;
// Two doubles: the widest vector that WebAssembly has. Comparing two of them gives a Mask.
typedef double Pair __attribute__((vector_size(16), aligned(8), may_alias));
typedef int64_t Mask __attribute__((vector_size(16), aligned(8), may_alias));

INLINE Pair both(double value) { return (Pair){value, value}; }
INLINE Pair choose(Mask mask, Pair yes, Pair no) { return (Pair)((mask & (Mask)yes) | (~mask & (Mask)no)); }
INLINE Pair lesser(Pair a, Pair b) { return choose(b < a, b, a); }
INLINE Pair greater(Pair a, Pair b) { return choose(a < b, b, a); }
INLINE int any(Mask mask) { return __builtin_reduce_or(mask) != 0; }
