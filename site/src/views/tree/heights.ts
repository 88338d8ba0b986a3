// How much of the height axis to show. Near the leaves of a large tree the merges are far lower than the
// root, so zooming in on the leaves alone would show a flat line.
import type { Track } from "../parts/track";
import type { TreeLayout } from "./layout";

/** The greatest height worth showing for the slots in view. */
export function topHeight(
  { leaves, root, first, second, start, span, peak, collapsed }: TreeLayout,
  track: Track,
) {
  const zoom = track.items.length / ((track.to - track.from) / track.step);
  // The merge that would leave clusters a few views wide. It changes smoothly with zoom, and not with panning.
  const rank = Math.min(leaves - 2, Math.max(0, zoom / 3 - 1));
  const node = root - Math.floor(rank);
  let top = peak[node] + (peak[node - 1] - peak[node]) * (rank % 1);

  // A branch that is wholly in view is always shown whole.
  const stack = [root];
  while (stack.length) {
    const next = stack.pop() as number;
    const end = start[next] + span[next];
    if (peak[next] <= top || start[next] >= track.last || end <= track.first) continue;
    if ((start[next] >= track.first && end <= track.last) || collapsed.has(next)) top = peak[next];
    else stack.push(first[next], second[next]);
  }
  return top || peak[root] || 1;
}
