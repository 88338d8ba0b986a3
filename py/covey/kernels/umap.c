// UMAP's stochastic gradient descent (McInnes, Healy and Melville, 2018, algorithm 5), four edges at a time.
#include "loops.h"

typedef float Quad __attribute__((vector_size(16)));
typedef int32_t Bits __attribute__((vector_size(16)));
typedef uint32_t Draws __attribute__((vector_size(16), aligned(4), may_alias));

INLINE Quad all(float value) { return (Quad){value, value, value, value}; }

INLINE Quad clip(Quad x) {
  const Quad most = all(4);
  Bits above = x > most, below = x < -most;
  return (Quad)((above & (Bits)most) | (below & (Bits)-most) | (~(above | below) & (Bits)x));
}

// A float's bits are nearly its logarithm. This is within 4% of x to the b, which is enough for a force.
INLINE Quad power(Quad x, float b) {
  const Quad one = all(1064866805.f);
  return (Quad)__builtin_convertvector((__builtin_convertvector((Bits)x, Quad) - one) * b + one, Bits);
}

INLINE Quad gather(const float *coordinates, const Size *nodes) {
  return (Quad){coordinates[2 * nodes[0]], coordinates[2 * nodes[1]], coordinates[2 * nodes[2]],
                coordinates[2 * nodes[3]]};
}

// One epoch over the edges from `first` to `stop`. An edge earns its weight in credit, and acts once it has 1.
// Two points at distance d have the similarity 1 / (1 + a d^2b).
KERNEL(void, umap_epoch, const int32_t *sources OF(edges), const int32_t *targets OF(edges),
       const float *weights OF(edges), float *credits OF(edges), int32_t *due OF(edges), float *points OF(n, 2),
       int32_t *state OF(4), Size n, Size first BELOW(edges), Size stop UP_TO(edges), Size negatives, double a, double b,
       double rate) {
  Size count = 0;
  for (Size edge = first; edge < stop; edge++) {
    float credit = credits[edge] + weights[edge];
    int acts = credit >= 1;
    credits[edge] = credit - acts;
    due[count] = edge;
    count += acts;
  }
  const Quad qa = all(a), pull = all(-2 * a * b), push = all(2 * b), step = all(rate);
  Draws draws = *(Draws *)state;
  // The lanes are far apart in the list, so that they seldom move the same point.
  Size quarter = (count + 3) / 4;
  for (Size turn = 0; turn < quarter; turn++) {
    Size heads[4], tails[4], others[4];
    for (int lane = 0; lane < 4; lane++) {
      Size place = turn + lane * quarter, edge = due[place < count ? place : count - 1];
      heads[lane] = sources[edge], tails[lane] = targets[edge];
    }
    Quad x = gather(points, heads), y = gather(points + 1, heads);
    Quad dx = x - gather(points, tails), dy = y - gather(points + 1, tails);
    Quad squared = dx * dx + dy * dy + 1e-12f, raised = power(squared, b);
    Quad force = pull * raised / (squared * (qa * raised + 1));
    Quad pull_x = clip(force * dx) * step, pull_y = clip(force * dy) * step;
    x += pull_x, y += pull_y;
    Quad push_x = all(0), push_y = all(0);
    for (Size sample = 0; sample < negatives; sample++) {
      draws ^= draws << 13, draws ^= draws >> 17, draws ^= draws << 5;  // Marsaglia's xorshift.
      for (int lane = 0; lane < 4; lane++) others[lane] = (uint64_t)draws[lane] * (uint32_t)n >> 32;
      dx = x - gather(points, others), dy = y - gather(points + 1, others);
      squared = dx * dx + dy * dy + 1e-3f;
      force = push / (squared * (qa * power(squared, b) + 1));
      push_x += clip(force * dx), push_y += clip(force * dy);
    }
    Quad move_x = pull_x + push_x * step, move_y = pull_y + push_y * step;
    for (int lane = 0; lane < 4; lane++) {
      points[2 * heads[lane]] += move_x[lane], points[2 * heads[lane] + 1] += move_y[lane];
      points[2 * tails[lane]] -= pull_x[lane], points[2 * tails[lane] + 1] -= pull_y[lane];
    }
  }
  *(Draws *)state = draws;
}
