"""The map beside embedding-atlas

Both make a UMAP with 15 neighbours and their other defaults, in one tab. The peer is large, and nothing else
needs it, so it is installed into the build's cache when it is first wanted.
"""

import shutil
import subprocess
from functools import partial

from sklearn.datasets import load_digits
from sklearn.manifold import trustworthiness

from bench.inputs import blobs
from bench.tab import best_of, open_tab
from browser.helpers import ROOT

PEER, VERSION = "embedding-atlas", "0.26.0"
TARGET = 0.5
# Trustworthiness varies by about this much from seed to seed.
EQUAL_QUALITY = 0.002
JUDGED_ROWS = 4000


def measure(bench):
    bench.table("Data", "Covey, s", "Peer, s", "Covey over peer", "Target", "Trustworthiness", "The peer's")
    for name, X in {
        "Digits, 1,797 x 64": load_digits().data,
        "Blobs, 20,000 x 50": blobs(20_000, 50),
    }.items():
        if not bench.wants(name):
            continue
        shutil.copytree(installed_peer(), bench.folder / PEER, dirs_exist_ok=True)
        with open_tab(bench) as tab:
            tab.load(X.tobytes(), X.shape[1])
            ours, theirs = (best_of(partial(tab.run, job, {"seed": 0})) for job in ("umap", PEER))
        quality, peers = (
            trustworthiness(X[:JUDGED_ROWS], run.answer.reshape(-1, 2)[:JUDGED_ROWS], n_neighbors=15)
            for run in (ours, theirs)
        )
        ratio = ours.seconds / theirs.seconds
        cells = f"{ours.seconds:.2f}", f"{theirs.seconds:.2f}", f"{ratio:.3f}", TARGET, f"{quality:.4f}"
        bench.row(name, *cells, f"{peers:.4f}", ok=ratio <= TARGET and quality >= peers - EQUAL_QUALITY)


def installed_peer():
    folder = ROOT / ".cache" / f"{PEER}-{VERSION}"
    bundles = folder / "node_modules" / PEER / "dist"
    if not bundles.exists():
        # Its UMAP needs none of the viewer's peer dependencies.
        flags = ["--prefix", folder, "--legacy-peer-deps", "--ignore-scripts", "--silent"]
        subprocess.run([shutil.which("npm"), "install", *flags, f"{PEER}@{VERSION}"], check=True)
    return bundles
