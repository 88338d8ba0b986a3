"""Texts to named topics, beside MiniLM, UMAP and HDBSCAN

Set COVEY_TEXTS to a CSV of some 20,000 short texts in a column called "text". Covey's time runs from choosing
the file in the workbench to the names in its list of clusters, with the fetch of its model. The peers run
natively with BERTopic's settings, from the texts to labels. They are heavy, so they get an environment of
their own in the build's cache, and their time leaves out their imports and the download of their model.
"""

import os
import subprocess
import sys
import time
from pathlib import Path

from browser.helpers import ROOT, wait_for_state
from browser.workbench import wait_for_verdict

TARGET = 0.1
PEERS = ["hdbscan", "huggingface_hub", "onnxruntime", "tokenizers<1", "umap-learn"]
THEIR_JOB = """
import csv, sys, time
import hdbscan, numpy as np, onnxruntime, umap
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

options = onnxruntime.SessionOptions()
options.intra_op_num_threads = 1
model = onnxruntime.InferenceSession(hf_hub_download("Xenova/all-MiniLM-L6-v2", "onnx/model.onnx"), options)
tokenizer = Tokenizer.from_file(hf_hub_download("sentence-transformers/all-MiniLM-L6-v2", "tokenizer.json"))
tokenizer.enable_padding()
clock = getattr(time, sys.argv[2])
started = clock()
texts = sorted((row["text"] for row in csv.DictReader(open(sys.argv[1], encoding="utf-8"))), key=len)
vectors = []
for first in range(0, len(texts), 32):
    batch = tokenizer.encode_batch(texts[first : first + 32])
    ids, mask = np.array([each.ids for each in batch]), np.array([each.attention_mask for each in batch])
    states = model.run(None, {"input_ids": ids, "attention_mask": mask, "token_type_ids": 0 * ids})[0]
    vectors.append((states * mask[:, :, None]).sum(axis=1))
embedded = clock()
reduced = umap.UMAP(15, 5, metric="cosine", min_dist=0.0, n_jobs=1).fit_transform(np.vstack(vectors))
hdbscan.HDBSCAN(min_cluster_size=10, core_dist_n_jobs=1).fit_predict(reduced)
print(clock() - started, embedded - started)
"""


def measure(bench):
    path = os.environ.get("COVEY_TEXTS")
    if not path:
        print("Not run: set COVEY_TEXTS to a CSV of texts.")
        return
    bench.table("Texts", "Covey in the tab, s", "Peers, s", "Of which MiniLM", "Covey over peers", "Target")
    ours = in_the_tab(bench, path)
    job = [peers_python(), "-c", THEIR_JOB, path, "process_time" if bench.cpu else "perf_counter"]
    theirs, embedding = map(float, subprocess.check_output(job).split())
    cells = f"{ours:.1f}", f"{theirs:.1f}", f"{embedding:.1f}", f"{ours / theirs:.3f}", TARGET
    bench.row(Path(path).name, *cells, ok=ours / theirs <= TARGET)


def in_the_tab(bench, path):
    with bench.open("index.html") as page:
        wait_for_state(page)
        wait_for_verdict(page)
        tab = bench.tab()
        clock = (lambda: sum(tab.cpu_times()[:2])) if bench.cpu else time.perf_counter
        started = clock()
        page.set_input_files("input[name=table]", path)
        # It comes with the result that has the names, where the first sample has names too.
        page.get_by_label("Find in the texts").wait_for()
        return clock() - started


def peers_python():
    folder = ROOT / ".cache" / "text-peers"
    python = folder / ("Scripts" if os.name == "nt" else "bin") / "python"
    if not folder.exists():
        subprocess.run([sys.executable, "-m", "venv", folder], check=True)
        subprocess.run([python, "-m", "pip", "install", "--quiet", *PEERS], check=True)
    return python
