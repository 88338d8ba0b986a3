// A row's list of its k nearest neighbours so far, nearest first. An empty place is -1 at infinity.
#include "panels.h"

// Ties go by a hash of the pair, so that neither early rows nor adjacent rows are favoured.
INLINE uint32_t tie_rank(Size row, Size other) { return (uint32_t)(row ^ other) * 2654435761u; }

// Puts `other` in the list of `row`, unless it is too far or there already. Returns whether it did.
INLINE int offer(int32_t *indices, double *distances, Size k, Size row, Size other, double distance) {
  indices += row * k, distances += row * k;
  if (!(distance <= distances[k - 1])) return 0;
  Size place = k;
  while (place && distance < distances[place - 1]) place--;
  while (place && distance == distances[place - 1] && tie_rank(row, other) <= tie_rank(row, indices[place - 1]))
    if (indices[--place] == other) return 0;
  if (place == k) return 0;
  for (Size i = k - 1; i > place; i--) indices[i] = indices[i - 1], distances[i] = distances[i - 1];
  indices[place] = other, distances[place] = distance;
  return 1;
}
