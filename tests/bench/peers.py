"""Beside the peers.

Each job runs through `start()` in a fresh tab, on each kind of input. Its targets are for the blobs.
"""

from functools import partial

from bench.inputs import KINDS, blobs
from bench.jobs import JOBS
from bench.tab import best_of, natively, open_tab

CANCEL_SECONDS = 0.25


def measure(bench):
    bench.table("Job", "Data", "Covey, s", "Peer", "Peer, s", "Covey over peer", "Target", "Answers")
    alone = []
    for job in JOBS:
        if kinds := [kind for kind in KINDS if bench.wants(f"{job.name}, {kind}")]:
            with open_tab(bench) as tab:
                # Memory is read before any peer has run in the tab.
                figures = _alone(tab, job) if "blobs" in kinds else None
                for kind in kinds:
                    _compare(bench, tab, job, kind)
            if figures:
                alone.append((job, *figures))

    header = "Job, on the blobs", "First call, s", "Time at 10 times the rows", "Tab's peak, MB"
    bench.table(*header, "MB added, at a tenth of the rows and at all", "Longest silence, ms", "Cancel, ms")
    for job, first, best, idle, peak, cancel in alone:
        with open_tab(bench) as tab:
            before = tab.megabytes()
            tenth = _covey(tab, job, blobs(job.rows // 10, job.columns))[1]
            added = f"{max(0, tab.megabytes() - before):.0f}, {peak - idle:.0f}"
        waits = (f"{best.silence * 1000:.0f}", f"{cancel * 1000:.0f}") if cancel else ("", "")
        growth = f"x {best.seconds / tenth.seconds:.0f}"
        ok = peak < job.megabytes and cancel < CANCEL_SECONDS
        bench.row(job.name, f"{first.seconds:.2f}", growth, f"{peak:.0f}", added, *waits, ok=ok)


def _covey(tab, job, X):
    tab.load(job.content(X), job.columns)
    return best_of(partial(tab.run, job.operation, job.request))


def _alone(tab, job):
    idle = tab.megabytes()
    first, best = _covey(tab, job, blobs(job.rows, job.columns))
    peak = tab.megabytes()
    delays = [] if job.operation == "csv" else [best.seconds * share for share in (0.05, 0.3, 0.6)]
    cancel = max((tab.cancel(job.operation, job.request, delay) for delay in delays), default=0)
    return first, best, idle, peak, cancel


def _compare(bench, tab, job, kind):
    X = KINDS[kind](job.rows, job.columns)
    ours = _covey(tab, job, X)[1]
    if not job.peers:
        bench.row(job.name, kind, f"{ours.seconds:.2f}", *[""] * 5)
    for peer in job.peers:
        if peer.native:
            theirs = best_of(partial(natively, bench, partial(peer.native, X)))[1]
        else:
            theirs = best_of(partial(tab.run, peer.name, job.request))[1]
        ratio, agrees = ours.seconds / theirs.seconds, peer.agrees(X, ours.answer, theirs.answer)
        bench.row(
            *(job.name, kind, f"{ours.seconds:.2f}", peer.name, f"{theirs.seconds:.2f}", f"{ratio:.3f}"),
            *(peer.target if kind == "blobs" else "", "agree" if agrees else "differ"),
            ok=agrees and (kind != "blobs" or ratio <= peer.target),
        )
