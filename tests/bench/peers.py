"""Beside the peers.

Each job runs through `start()` in a fresh tab, on each kind of input.
"""

from functools import partial

from bench.inputs import KINDS, blobs
from bench.jobs import JOBS
from bench.tab import best_of, natively, open_tab, quickest, runs_of

CANCEL_SECONDS = 0.25
QUICK = "Ward, 50,000 x 2, blobs", "Average, 10,000 x 32, blobs", "Lloyd steps, k = 32, 100,000 x 16, noise"


def measure(bench):
    bench.table("Job", "Data", "Covey, s", "Peer", "Peer, s", "Covey over peer", "Target", "Answers")
    costs = []
    for job in JOBS:
        if kinds := [kind for kind in job.kinds if bench.wants(f"{job.name}, {kind}")]:
            with open_tab(bench) as tab:
                for kind in kinds:
                    X = KINDS[kind](job.rows, job.columns)
                    runs = _covey(tab, job, X)
                    # The blobs come first, so no peer has run in the tab yet.
                    if kind == "blobs":
                        costs.append(_costs(tab, job, runs[0], quickest(runs)))
                    judged = max(runs, key=lambda run: run.seconds) if job.every_run else quickest(runs)
                    _compare(bench, tab, job, kind, X, judged)

    times = "First call, s", "Time at 10 times the rows", "Longest silence, ms", "Cancel, ms"
    bench.table("Job, on the blobs", "Python's memory grew, MB", "Whole tab, MB", *times)
    for cells, ok in costs:
        bench.row(*cells, ok=ok)


def _covey(tab, job, X):
    tab.load(job.content(X), job.columns)
    return runs_of(partial(tab.run, job.operation, job.request))


def _costs(tab, job, first, best):
    grown, held = tab.megabytes()
    cancel, waits = 0, ("", "")
    if job.operation != "csv":
        cancel = max(tab.cancel(job.operation, job.request, best.seconds * part) for part in (0.1, 0.3, 0.7))
        waits = f"{best.silence * 1000:.0f}", f"{cancel * 1000:.0f}"
    tenth = quickest(_covey(tab, job, blobs(job.rows // 10, job.columns)))
    times = f"{first.seconds:.2f}", f"x {best.seconds / tenth.seconds:.1f}", *waits
    return (job.name, f"{grown:.0f}", f"{held:.0f}", *times), held < job.megabytes and cancel < CANCEL_SECONDS


def _compare(bench, tab, job, kind, X, ours):
    if not job.peers:
        bench.row(job.name, kind, f"{ours.seconds:.2f}", *[""] * 5)
    for peer in job.peers:
        if peer.native:
            if peer.compiles:
                peer.native(X[:2000])
            theirs = best_of(partial(natively, bench, partial(peer.native, X)))
        else:
            tab.load(job.content(X), job.columns)
            theirs = best_of(partial(tab.run, peer.name, job.request))
        ratio, check = ours.seconds / theirs.seconds, peer.check(X, ours.answer, theirs.answer)
        bench.row(
            *(job.name, kind, f"{ours.seconds:.2f}", peer.name, f"{theirs.seconds:.2f}", f"{ratio:.3f}"),
            *(peer.target if kind in job.targeted else "", check.words),
            ok=check.right and (kind not in job.targeted or (ratio <= peer.target and check.no_worse)),
        )
