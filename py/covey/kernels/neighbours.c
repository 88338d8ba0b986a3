// Nearest neighbours in a k-d tree whose leaves are panels.
//
// A row is d coordinates and three extras. Two rows of different groups are
// (squared distance) / (sum of lightnesses) + (sum of spreads) apart. A row that is gone has infinite spread.
// `order` lists the row in each slot. Node 1 is the root, node i has the children 2i and 2i + 1, and nodes
// from `leaves` on are the panels. boxes[i][column] holds the lows of i's two children, then their highs.
#include "nearest.h"

enum { LIGHTNESS, SPREAD, GROUP, EXTRAS };
enum { PACKET = 16, DEPTH = 32 };
// What a search looks for. Under REACH (mutual reachability), a row's spread is its squared core distance, and two
// rows are the greatest of their spreads and their squared distance apart. LISTS fills lists of k nearest rows.
enum { LINKAGE, REACH, LISTS };

// Divides each run of `span` slots, from `first` to `stop`, at its middle along the column that varies most.
KERNEL(void, split, const double *rows OF(n, width), int32_t *order OF(count), double *keys OF(count), Size width,
       Size span, Size first BELOW(count), Size stop UP_TO(count)) {
  for (; first + span / 2 < stop; first += span) {
    Size low = first, high = (first + span < stop ? first + span : stop) - 1, middle = first + span / 2;
    Size column = 0, stride = (high - low) / 64 + 1;
    double widest = 0;
    for (Size c = 0; c < width - EXTRAS; c++) {
      double origin = rows[order[low] * width + c], sum = 0, squares = 0, seen = 0;
      for (Size i = low; i <= high; i += stride) {
        double value = rows[order[i] * width + c] - origin;
        sum += value, squares += value * value, seen++;
      }
      if (squares - sum * sum / seen > widest) widest = squares - sum * sum / seen, column = c;
    }
    for (Size i = low; i <= high; i++) keys[i] = rows[order[i] * width + column];
    for (uint32_t luck = first; low < high;) {
      luck = luck * 1664525 + 1013904223;
      double pivot = keys[low + (Size)((uint64_t)luck * (high - low) >> 32)];
      Size i = low - 1, j = high + 1;
      for (;;) {
        while (keys[++i] < pivot) {}
        while (keys[--j] > pivot) {}
        if (i >= j) break;
        double key = keys[i];
        int32_t row = order[i];
        keys[i] = keys[j], order[i] = order[j], keys[j] = key, order[j] = row;
      }
      if (middle <= j) high = j;
      else low = j + 1;
    }
  }
}

INLINE void bound(double *box, Pair lows, Pair highs) {
  Pair left = {lows[0], -highs[0]}, right = {lows[1], -highs[1]}, least = lesser(left, right);
  box[0] = least[0], box[2] = -least[1];
}

// Copies the rows into the panels from `first` to `stop`, and fits every box above those to the live rows.
KERNEL(void, refit, const double *rows OF(n, width), const int32_t *order OF(count),
       double *panels OF(panel_count, width, LANES), double *boxes OF(leaves, width, 4), Size width, Size count,
       Size leaves, Size first BELOW(panel_count), Size stop UP_TO(panel_count)) {
  for (Size leaf = first; leaf < stop; leaf++) {
    double *panel = panels + leaf * width * LANES, *box = boxes + (leaves + leaf) / 2 * width * 4 + leaf % 2;
    for (Size slot = leaf * LANES; slot < (leaf + 1) * LANES && slot < count; slot++)
      for (Size c = 0; c < width; c++) panel[c * LANES + slot % LANES] = rows[order[slot] * width + c];
    const Pair *values = (const Pair *)panel, *spreads = values + (width - EXTRAS + SPREAD) * PAIRS;
    for (Size c = 0; c < width; c++, values += PAIRS) {
      Pair low = both(INFINITY), high = -low;
      for (int p = 0; p < PAIRS; p++) {
        Mask live = spreads[p] < both(INFINITY);
        low = lesser(low, choose(live, values[p], low)), high = greater(high, choose(live, values[p], high));
      }
      bound(box + 4 * c, low, high);
    }
  }
  for (first = (leaves + first) / 2, stop = (leaves + stop + 1) / 2; first > 1; first /= 2, stop = (stop + 1) / 2)
    for (Size node = first; node < stop; node++)
      for (Size c = 0; c < width; c++) {
        const Pair *below = (const Pair *)boxes + (node * width + c) * 2;
        bound(boxes + (node / 2 * width + c) * 4 + node % 2, below[0], below[1]);
      }
}

// Applies the merges from `first` to `stop`. Each union takes its first member's row.
KERNEL(void, merge_centres, double *rows OF(n, width), const int32_t *order OF(count),
       double *panels OF(panel_count, width, LANES), double *boxes OF(leaves, width, 4), const int32_t *slots OF(n),
       const int32_t *pairs OF(n, 2), double *sizes OF(n), Size width, Size count, Size leaves,
       Size halfway, Size ward, Size spreads, Size first BELOW(n), Size stop UP_TO(n)) {
  for (Size m = first, d = width - EXTRAS; m < stop; m++) {
    Size kept = pairs[2 * m], gone = pairs[2 * m + 1];
    double *a = rows + kept * width, *b = rows + gone * width, squares = 0;
    sizes[kept] += sizes[gone];
    double share = halfway ? 0.5 : sizes[gone] / sizes[kept];
    for (Size c = 0; c < d; c++) squares += (b[c] - a[c]) * (b[c] - a[c]), a[c] += share * (b[c] - a[c]);
    if (ward) a[d + LIGHTNESS] = 0.5 / sizes[kept];
    if (spreads) a[d + SPREAD] += share * (b[d + SPREAD] - a[d + SPREAD] + (1 - share) * squares);
    b[d + SPREAD] = INFINITY, sizes[gone] = 0;
    Size leaf = slots[kept] / LANES, other = slots[gone] / LANES;
    refit(rows, order, panels, boxes, width, count, leaves, leaf, leaf + 1);
    if (other != leaf) refit(rows, order, panels, boxes, width, count, leaves, other, other + 1);
  }
}

INLINE Vector gaps_from(Vector squares, const double *extras, Vector lightness, Vector spread, int goal) {
  if (goal == LISTS) return squares + spread;
  if (goal == REACH) return greater(squares, greater(splat(extras[SPREAD]), spread));
  return squares / (extras[LIGHTNESS] + lightness) + (extras[SPREAD] + spread);
}

INLINE Vector widened(Pair pair) {
  Vector wide;
  for (int lane = 0; lane < WIDTH; lane++) wide[lane] = pair[lane % 2];
  return wide;
}

// The least distance that `row` can have to anything in each child of a node; NaN or infinite if it is empty.
INLINE Pair least_gaps(const double *row, const Pair *box, Size d, int goal) {
  Pair squares = {0};
  for (Size c = 0; c < d; c++) {
    Pair step = both(row[c]) - lesser(greater(both(row[c]), box[2 * c]), box[2 * c + 1]);
    squares += step * step;
  }
  row += d, box += 2 * d;
  Vector gaps = gaps_from(widened(squares), row, widened(box[2 * LIGHTNESS + 1]), widened(box[2 * SPREAD]), goal);
  Mask own = (box[2 * GROUP] == both(row[GROUP])) & (box[2 * GROUP + 1] == both(row[GROUP]));
  return choose(own, both(INFINITY), (Pair){gaps[0], gaps[1]});
}

// For the group of each query from `first` on: its gap to the nearest other group, that neighbouring row, and
// the query that it is nearest to. Gaps only fall, unless `afresh`. Queries travel in packets, to share
// each panel while it is in the cache. Returns where it stopped: at `stop`, or after about `budget` visits.
// Under LISTS, `neighbours` and `distances` are the lists, and a gap is how near a row must be to enter one.
INLINE Size traverse(const double *rows, const int32_t *order, const double *panels, const double *boxes,
                     const int32_t *slots, const int32_t *queries, int32_t *neighbours, int32_t *sources, double *gaps,
                     double *distances, Size k, Size width, Size leaves, Size afresh, Size budget, Size first,
                     Size stop, int goal) {
  struct { Size node; uint32_t askers; double least[PACKET]; } stack[DEPTH + PACKET];
  for (Size d = width - EXTRAS; first < stop && budget > 0;) {
    const int32_t *packet = queries + first;
    Size size = stop - first < PACKET ? stop - first : PACKET, top = 0, groups[PACKET];
    first += size;
    stack[0].node = 1, stack[0].askers = (1u << size) - 1;
    // Each query's own panel goes on top of the root: it gives a good first gap.
    for (Size i = 0; i < size; i++) {
      groups[i] = rows[packet[i] * width + d + GROUP];
      if (afresh) gaps[groups[i]] = __DBL_MAX__;
      Size own = leaves + slots[packet[i]] / LANES;
      if (stack[top].node != own) stack[++top].node = own, stack[top].askers = 0;
      stack[top].askers |= 1u << i, stack[top].least[i] = stack[0].least[i] = 0;
    }
    while (top >= 0) {
      Size node = stack[top].node;
      uint32_t wanted[2] = {0, 0};
      Pair least[PACKET];
      int leaning = 0;
      for (uint32_t askers = stack[top].askers; askers; askers &= askers - 1) {
        Size i = __builtin_ctz(askers), group = groups[i];
        const double *row = rows + packet[i] * width;
        if (stack[top].least[i] > gaps[group]) continue;
        budget--;
        if (node < leaves) {
          least[i] = least_gaps(row, (const Pair *)boxes + node * width * 2, d, goal);
          Size own = leaves + slots[packet[i]] / LANES;
          wanted[0] |= ((least[i][0] <= gaps[group]) & (own != 2 * node)) << i;
          wanted[1] |= ((least[i][1] <= gaps[group]) & (own != 2 * node + 1)) << i;
          leaning += (least[i][1] < least[i][0]) - (least[i][0] < least[i][1]);
          continue;
        }
        const double *panel = panels + (node - leaves) * width * LANES;
        const Vector *extras = (const Vector *)(panel + d * LANES);
        Vector found[VECTORS], nearest = splat(INFINITY);
        sweep(row, 1, panel, d, SQUARES, found);
        for (int v = 0; v < VECTORS; v++) {
          Vector gap = gaps_from(found[v], row + d, extras[LIGHTNESS * VECTORS + v], extras[SPREAD * VECTORS + v], goal);
          found[v] = choose(extras[GROUP * VECTORS + v] == splat(group), splat(INFINITY), gap);
          nearest = lesser(nearest, found[v]);
        }
        if (!any(nearest <= splat(gaps[group]))) continue;
        if (goal == LISTS) {
          for (int lane = 0; lane < LANES; lane++) {
            double gap = ((double *)found)[lane];
            if (gap > gaps[group]) continue;
            budget -= offer(neighbours, distances, k, group, order[(node - leaves) * LANES + lane], gap) * (k / 32);
          }
          // A list that is full of copies is closed, or each of many copies would visit all the others.
          double farthest = distances[group * k + k - 1];
          if (farthest < gaps[group]) gaps[group] = farthest ? farthest : -1;
          continue;
        }
        double gap = nearest[0];
        for (int lane = 1; lane < WIDTH; lane++) gap = nearest[lane] < gap ? nearest[lane] : gap;
        for (int lane = 0; lane < LANES; lane++) {
          if (((double *)found)[lane] != gap) continue;
          Size other = panel[(d + GROUP) * LANES + lane];
          if (gap < gaps[group] || (group ^ other) < (group ^ (Size)rows[neighbours[group] * width + d + GROUP]))
            gaps[group] = gap, sources[group] = packet[i], neighbours[group] = order[(node - leaves) * LANES + lane];
        }
      }
      top--;
      // The child that most queries are nearer to is pushed last, and so searched first.
      for (int turn = 0, side = leaning <= 0; turn < 2; turn++, side = !side) {
        if (!wanted[side]) continue;
        stack[++top].node = 2 * node + side, stack[top].askers = wanted[side];
        for (uint32_t askers = wanted[side]; askers; askers &= askers - 1)
          stack[top].least[__builtin_ctz(askers)] = ((double *)least)[2 * __builtin_ctz(askers) + side];
      }
    }
  }
  return first;
}

KERNEL(Size, search, const double *rows OF(n, width), const int32_t *order OF(count),
       const double *panels OF(panel_count, width, LANES), const double *boxes OF(leaves, width, 4),
       const int32_t *slots OF(n), const int32_t *queries OF(n), int32_t *neighbours OF(n), int32_t *sources OF(n),
       double *gaps OF(n), Size width, Size leaves, Size afresh, Size budget, Size first BELOW(n), Size stop UP_TO(n)) {
  return traverse(rows, order, panels, boxes, slots, queries, neighbours, sources, gaps, 0, 0, width, leaves, afresh,
                  budget, first, stop, LINKAGE);
}

KERNEL(Size, search_reach, const double *rows OF(n, width), const int32_t *order OF(count),
       const double *panels OF(panel_count, width, LANES), const double *boxes OF(leaves, width, 4),
       const int32_t *slots OF(n), int32_t *neighbours OF(n), int32_t *sources OF(n), double *gaps OF(n), Size width,
       Size leaves, Size budget, Size first BELOW(count), Size stop UP_TO(count)) {
  return traverse(rows, order, panels, boxes, slots, order, neighbours, sources, gaps, 0, 0, width, leaves, 0, budget,
                  first, stop, REACH);
}

KERNEL(Size, search_lists, const double *rows OF(n, width), const int32_t *order OF(count),
       const double *panels OF(panel_count, width, LANES), const double *boxes OF(leaves, width, 4),
       const int32_t *slots OF(n), int32_t *indices OF(n, k), double *distances OF(n, k), double *gaps OF(n),
       Size width, Size leaves, Size k, Size budget, Size first BELOW(count), Size stop UP_TO(count)) {
  return traverse(rows, order, panels, boxes, slots, order, indices, 0, gaps, distances, k, width, leaves, 1, budget,
                  first, stop, LISTS);
}
