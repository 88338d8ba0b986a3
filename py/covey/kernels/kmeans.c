// The loops of k-means. A sweep skips the rows whose margin the centroids cannot yet have used up
// (Hamerly, 2010), and tries only a row's neighbouring centroids where the others are too far.
// Arrays of clusters have `room` rows, of which the first k are in use.
#include "panels.h"

#define NEIGHBOURS 12
#define BATCH 256
#define MOST_DRAWS 32
#define SAFETY 1e-12  // More than the rounding error of any bound.

typedef struct {
    double size, shift;
    double pull;                  // What a joining row adds to the objective, over its squared distance.
    double drift[2];              // The margin that its rows may have lost: to neighbours, to any centroid.
    double gaps[NEIGHBOURS + 1];  // Rising distances to its neighbours, then to the nearest of the rest.
} Cluster;

INLINE double min(double a, double b) { return b < a ? b : a; }
INLINE double max(double a, double b) { return a < b ? b : a; }

// A squared distance. Even and odd columns are summed apart, each in order.
INLINE double between(const double *x, const double *point, Size d) {
    Pair sum = {0};
    Size c = 0;
    _Pragma("nounroll") for (; c + 1 < d; c += 2) {
        Pair step = *(const Pair *)(x + c) - *(const Pair *)(point + c);
        sum += step * step;
    }
    return sum[0] + sum[1] + (c < d ? (x[c] - point[c]) * (x[c] - point[c]) : 0);
}

#define JOINED(a, b) __builtin_shufflevector(*(const Pair *)(a), *(const Pair *)(b), 0, 1, 2, 3)

// The same from x to four points.
INLINE void measure(const double *x, const double **points, Size d, double *squared) {
    Four sums[2] = {0};
    Size c = 0;
    _Pragma("nounroll") for (; c + 1 < d; c += 2)
        for (int p = 0; p < 2; p++) {
            Four step = JOINED(x + c, x + c) - JOINED(points[2 * p] + c, points[2 * p + 1] + c);
            sums[p] += step * step;
        }
    for (int p = 0; p < 4; p++) squared[p] = sums[p / 2][p % 2 * 2] + sums[p / 2][p % 2 * 2 + 1];
    if (c < d)
        for (int p = 0; p < 4; p++) squared[p] += (x[c] - points[p][c]) * (x[c] - points[p][c]);
}

// Writes `errors` as they would be if `centre` joined the centroids, for the rows up to `stop`, and adds them to `sum`.
INLINE double lower(const double *X, const double *errors, const double *centre, Size d, Size i, Size stop,
                    double *lowered, double sum) {
    for (; i + 4 <= stop; i += 4) {
        const double *x = X + i * d, *rows[4] = {x, x + d, x + 2 * d, x + 3 * d};
        Pair squared[2];
        measure(centre, rows, d, (double *)squared);
        for (int p = 0; p < 2; p++) {
            Pair least = ((Pair *)(lowered + i))[p] = lesser(((const Pair *)(errors + i))[p], squared[p]);
            sum = sum + least[0] + least[1];
        }
    }
    for (; i < stop; i++) sum += lowered[i] = min(errors[i], between(X + i * d, centre, d));
    return sum;
}

KERNEL(void, kmeans_cover, const double *X OF(n, d), double *errors OF(n), Size n, Size d, Size centre BELOW(n)) {
    lower(X, errors, X + centre * d, d, 0, n, errors, 0);
}

// Draws a row for each of one turn's `chances`, in proportion to `errors`. The one that lowers them most joins the
// centroids, and is returned. There are at most MOST_DRAWS.
KERNEL(Size, kmeans_seed, const double *X OF(n, d), double *errors OF(n), double *lowered OF(draws, n),
       const double *chances OF(turns, draws), Size n, Size d, Size draws, Size turn BELOW(turns)) {
    double total = 0, *totals = lowered, objectives[MOST_DRAWS];
    for (Size i = 0; i < n; i++) totals[i] = total += errors[i];
    Size rows[MOST_DRAWS], best = 0;
    for (Size p = 0; p < draws; p++) {
        double target = (1 - chances[turn * draws + p]) * total;
        objectives[p] = rows[p] = 0;
        for (Size last = n - 1, middle; middle = (rows[p] + last) / 2, rows[p] < last;)
            if (totals[middle] < target) rows[p] = middle + 1;
            else last = middle;
    }
    // Every draw meets a few rows while they are in the cache.
    for (Size i = 0; i < n; i += LANES)
        for (Size p = 0, stop = i + LANES < n ? i + LANES : n; p < draws; p++)
            objectives[p] = lower(X, errors, X + rows[p] * d, d, i, stop, lowered + p * n, objectives[p]);
    for (Size p = 0; p < draws; p++) best = objectives[p] < objectives[best] ? p : best;
    for (Size i = 0; i < n; i++) errors[i] = lowered[best * n + i];
    return rows[best];
}

KERNEL(void, kmeans_sum, const double *X OF(n, d), const int32_t *labels OF(n), double *sums OF(room, d), Size n,
       Size d, Size room) {
    for (Size c = 0; c < room * d; c++) sums[c] = 0;
    for (Size i = 0; i < n; i++)
        if (labels[i] >= 0 && labels[i] < room)
            _Pragma("nounroll") for (Size c = 0; c < d; c++) sums[labels[i] * d + c] += X[i * d + c];
}

// Panels hold the centroids again, with two more columns: the pull, and room for a row's cost of joining.
#define CELL(a, c) panels[((size_t)(a) / LANES * (d + 2) + (c)) * LANES + (size_t)(a) % LANES]

INLINE void enter(double *panels, const double *centroids, const Cluster *clusters, Size d, Size a) {
    _Pragma("nounroll") for (Size c = 0; c < d; c++) CELL(a, c) = centroids[a * d + c];
    CELL(a, d) = clusters[a].pull;
}

// Charges the centroids' moves since `anchors` to the drifts. With `relist`, finds the neighbours afresh.
KERNEL(void, kmeans_survey, const double *centroids OF(room, d), double *anchors OF(room, d),
       double *fields OF(room, 18), int32_t *neighbours OF(room, 12),
       double *panels OF(panel_count, width, LANES), Size d, Size k UP_TO(room), Size relist) {
    Cluster *clusters = (Cluster *)fields;
    double longest = 0;
    for (Size a = k; k > NEIGHBOURS + 1 && a % LANES; a++) CELL(a, 0) = CELL(a, d) = INFINITY;
    for (Size a = 0; a < k; a++) {
        if (k > NEIGHBOURS + 1) enter(panels, centroids, clusters, d, a);
        clusters[a].shift = __builtin_sqrt(between(centroids + a * d, anchors + a * d, d));
        longest = max(longest, clusters[a].shift);
        for (Size c = a * d; c < (a + 1) * d; c++) anchors[c] = centroids[c];
    }
    for (Size a = 0; a < k; a++) {
        double *gaps = clusters[a].gaps, horizon = gaps[NEIGHBOURS], shift = clusters[a].shift;
        if (relist) {
            int32_t list[NEIGHBOURS + 1];
            for (int m = 0; m <= NEIGHBOURS; m++) gaps[m] = INFINITY, list[m] = a ? 0 : k > 1;
            for (Size b = 0, listed = 0; b < k; b++) {
                double gap = between(centroids + a * d, centroids + b * d, d);
                if (!(gap < gaps[NEIGHBOURS]) || b == a) continue;
                Size m = listed < NEIGHBOURS ? listed++ : NEIGHBOURS;
                for (; m && gap < gaps[m - 1]; m--) gaps[m] = gaps[m - 1], list[m] = list[m - 1];
                gaps[m] = gap, list[m] = b;
            }
            for (int m = 0; m <= NEIGHBOURS; m++) gaps[m] = __builtin_sqrt(gaps[m]);
            for (int m = 0; m < NEIGHBOURS; m++) neighbours[a * NEIGHBOURS + m] = list[m];
        }
        double nearby = k > NEIGHBOURS + 1 ? shift + horizon - gaps[NEIGHBOURS] : 0;
        for (int m = 0; m < NEIGHBOURS; m++) nearby = max(nearby, clusters[neighbours[a * NEIGHBOURS + m]].shift);
        clusters[a].drift[0] = (clusters[a].drift[0] + shift + nearby) * (1 + SAFETY);
        clusters[a].drift[1] = (clusters[a].drift[1] + shift + longest) * (1 + SAFETY);
    }
}

// The runner-up is the lesser of a Pair, since WebAssembly takes a scalar minimum by branching.
typedef struct { double cost; Pair runners_up; Size label; } Choice;

// Offers a row four other clusters. A tie goes to the first.
INLINE void offer(Choice *best, const double *x, const int32_t *four, const double *centroids,
                  const Cluster *clusters, Size d) {
    const double *points[4];
    double costs[4];
    for (int p = 0; p < 4; p++) points[p] = centroids + four[p] * d;
    measure(x, points, d, costs);
    for (int p = 0; p < 4; p++) costs[p] *= clusters[four[p]].pull;
    Pair least = lesser((Pair){costs[0], costs[1]}, (Pair){costs[2], costs[3]});
    if (!any(least <= both(best->cost))) best->runners_up = lesser(best->runners_up, least);
    else for (int p = 0; p < 4; p++) {
        if (four[p] == best->label) continue;
        best->runners_up = lesser(best->runners_up, greater(both(best->cost), both(costs[p])));
        if (costs[p] < best->cost || (costs[p] == best->cost && four[p] < best->label))
            best->cost = costs[p], best->label = four[p];
    }
}

// Offers a row every cluster, with the sums of `measure`. `best` starts as its own.
INLINE void offer_all(Choice *best, const double *x, double *panels, Size d, Size k) {
    for (Size b = 0; b < k; b += LANES) {
        Vector *panel = (Vector *)&CELL(b, 0), *costs = panel + (d + 1) * VECTORS;
        for (int odd = 0; odd < 2; odd++) {
            Vector sums[VECTORS] = {0};
            _Pragma("nounroll") for (Size c = odd; c < d - d % 2; c += 2)
                for (int v = 0; v < VECTORS; v++) {
                    Vector step = panel[c * VECTORS + v] - x[c];
                    sums[v] += step * step;
                }
            for (int v = 0; v < VECTORS; v++) costs[v] = odd ? costs[v] + sums[v] : sums[v];
        }
        for (int v = 0; d % 2 && v < VECTORS; v++) {
            Vector step = panel[(d - 1) * VECTORS + v] - x[d - 1];
            costs[v] += step * step;
        }
        for (int v = 0; v < VECTORS; v++) costs[v] *= panel[d * VECTORS + v];
    }
    CELL(best->label, d + 1) = best->cost;
    Pair least = both(INFINITY), next = least;
    for (Size b = 0; b < k; b += LANES)
        for (int p = 0; p < PAIRS; p += 2) {
            const Pair *costs = (Pair *)&CELL(b, d + 1) + p;
            Pair low = lesser(costs[0], costs[1]), high = greater(costs[0], costs[1]);
            next = lesser(next, lesser(high, greater(least, low))), least = lesser(least, low);
        }
    Pair swapped = {least[1], least[0]};
    best->runners_up = lesser(next, greater(least, swapped));
    if (any(least == both(best->cost)) && !any(best->runners_up <= both(best->cost))) return;
    best->cost = lesser(least, swapped)[0];
    for (best->label = 0; best->label < k - 1 && CELL(best->label, d + 1) != best->cost;) best->label++;
}

INLINE void transfer(const double *x, double sign, Cluster *cluster, double *sum, double *centroid, Size d) {
    cluster->size += sign, cluster->pull = cluster->size / (cluster->size + 1);
    _Pragma("nounroll") for (Size c = 0; c < d; c++) centroid[c] = (sum[c] += sign * x[c]) / cluster->size;
}

// Gives rows their cheapest cluster. With `eager`, the cost is the true change in the objective and the
// means follow each row at once (Hartigan); without, it is the distance to fixed centroids (Lloyd).
// A row's margin holds until the drift that it `watches` reaches its `expiry`.
KERNEL(void, kmeans_sweep, const double *X OF(n, d), int32_t *labels OF(n), _Bool *watches OF(n),
       double *expiry OF(n), double *errors OF(n), double *runners_up OF(n), double *centroids OF(room, d),
       double *sums OF(room, d), double *fields OF(room, 18), const int32_t *neighbours OF(room, 12),
       double *panels OF(panel_count, width, LANES), double *totals OF(3), Size d, Size k UP_TO(room),
       Size first BELOW(n), Size stop UP_TO(n), Size eager) {
    Cluster *clusters = (Cluster *)fields;
    double moves = 0, gain = 0;
    Size blocks = 0, due[BATCH];
    for (Size at = 0, listed = 0; at < listed || first < stop;) {
        if (at == listed) {
            // Listing the rows that are due takes no branch, where skipping them would take one that is hard to predict.
            for (at = listed = 0; first < stop && listed < BATCH; first++)
                due[listed] = first, listed += !(expiry[first] > clusters[labels[first]].drift[watches[first]]);
            continue;
        }
        Size i = due[at++], a = labels[i], m = 0;
        Cluster *own = clusters + a;
        if (eager && own->size < 2) continue;
        const double *x = X + i * d;
        double squared = between(x, centroids + a * d, d), distance = __builtin_sqrt(squared);
        double stay = eager ? squared * own->size / (own->size - 1) * (1 - SAFETY) : squared;
        double reach = 2 * distance * (1 + SAFETY);
        Choice best = {stay, both(INFINITY), a};
        double unseen = INFINITY;
        watches[i] = k > NEIGHBOURS + 1 && own->gaps[NEIGHBOURS] <= reach;
        if (watches[i]) offer_all(&best, x, panels, d, k), m = NEIGHBOURS + k + 2;
        else {
            do offer(&best, x, neighbours + a * NEIGHBOURS + m, centroids, clusters, d), m += 4;
            while (m < NEIGHBOURS && own->gaps[m] <= reach);
            unseen = own->gaps[m] * (1 - SAFETY) - distance;
        }
        blocks += 1 + m / 4, errors[i] = best.cost, runners_up[i] = min(best.runners_up[0], best.runners_up[1]);
        double margin = min(__builtin_sqrt(runners_up[i]) * (1 - SAFETY), unseen) - __builtin_sqrt(stay);
        expiry[i] = best.label == a ? own->drift[watches[i]] + margin : -1;
        if (best.label == a || (eager && best.cost == stay)) continue;
        Size b = labels[i] = best.label;
        moves++, gain += stay - best.cost;
        if (!eager) continue;
        transfer(x, -1, own, sums + a * d, centroids + a * d, d);
        transfer(x, 1, clusters + b, sums + b * d, centroids + b * d, d);
        if (k > NEIGHBOURS + 1) enter(panels, centroids, clusters, d, a), enter(panels, centroids, clusters, d, b);
    }
    totals[0] += moves, totals[1] += gain, totals[2] += blocks;
}

// Hartigan's sweep for a few heavy rows. Each moves to its cheapest other cluster, unless that raises the
// objective by more than its `slack`. Returns the change in the objective.
KERNEL(double, kmeans_shift, const double *X OF(n, d), const double *weights OF(n), const double *slack OF(n),
       int32_t *labels OF(n), double *centroids OF(k, d), double *sizes OF(k), Size n, Size d, Size k) {
    double change = 0;
    for (Size i = 0; i < n; i++) {
        Size a = labels[i], b = a;
        const double *x = X + i * d, w = weights[i];
        if (sizes[a] <= w) continue;
        double stay = between(x, centroids + a * d, d) * w * sizes[a] / (sizes[a] - w), least = stay + slack[i];
        for (Size other = 0; other < k; other++) {
            double cost = between(x, centroids + other * d, d) * w * sizes[other];
            if (other != a && cost < least * (sizes[other] + w)) least = cost / (sizes[other] + w), b = other;
        }
        if (b == a) continue;
        labels[i] = b, sizes[a] -= w, sizes[b] += w, change += least - stay;
        for (Size c = 0; c < d; c++) {
            centroids[a * d + c] -= (x[c] - centroids[a * d + c]) * (w / sizes[a]);
            centroids[b * d + c] += (x[c] - centroids[b * d + c]) * (w / sizes[b]);
        }
    }
    return change;
}
