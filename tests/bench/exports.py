"""Exports of a million rows

Each file is downloaded from the workbench, and checked. The peers write the same rows natively: pandas
for CSV, and XlsxWriter in its constant-memory mode for XLSX, which is timed on a twentieth of them.
"""

import io
import time

import pandas as pd
import xlsxwriter
from python_calamine import CalamineWorkbook

from bench.page import LISTEN, longest_silence, open_file, saved
from browser.helpers import wait_for_state
from browser.workbench import download, wait_for_verdict
from covey.project.file import read_project
from covey.work import finish

ROWS, COLUMNS, PEERS_SHARE = 1_000_000, 8, 20


def measure(bench):
    if not bench.wants("Exports"):
        return
    bench.table("File", "Size", "Time in the tab", "Longest silence of the engine", "Over the native peer")
    with bench.open("index.html", script=LISTEN) as page:
        wait_for_state(page)
        open_file(page, saved(bench, ROWS, COLUMNS))
        wait_for_verdict(page)
        tab = bench.tab()
        tabs_clock = (lambda: sum(tab.cpu_times()[:2])) if bench.cpu else time.perf_counter
        files = {}
        for item in ("Table CSV", "Workbook", "Project"):
            page.evaluate("heard.length = 0")
            content, seconds = timed(tabs_clock, download, page, item)
            files[item] = content, seconds, longest_silence(page.evaluate("heard"))

    frame = pd.read_csv(io.BytesIO(files["Table CSV"][0]))
    clock, clusters = time.process_time if bench.cpu else time.perf_counter, frame["cluster"].tolist()
    sheet = CalamineWorkbook.from_filelike(io.BytesIO(files["Workbook"][0])).get_sheet_by_index(
        0, load_merged_cells=False
    )
    checks = {
        "Table CSV": (len(frame) == ROWS, timed(clock, frame.to_csv, io.BytesIO(), index=False)[1]),
        "Workbook": (
            [row[COLUMNS] for row in sheet.iter_rows()][1:] == clusters,
            PEERS_SHARE
            * timed(clock, with_xlsxwriter, frame[::PEERS_SHARE].fillna("").to_numpy().tolist())[1],
        ),
        "Project": (finish(read_project(files["Project"][0], "p.covey")).result.clusters == clusters, None),
    }
    for item, (content, seconds, silence) in files.items():
        right, peer = checks[item]
        cells = f"{len(content) / 1e6:.0f} MB", f"{seconds:.1f} s", f"{silence:.0f} ms"
        bench.row(item, *cells, f"{seconds / peer:.2f}" if peer else "", ok=right)


def timed(clock, function, *arguments, **keywords):
    started = clock()
    return function(*arguments, **keywords), clock() - started


def with_xlsxwriter(rows):
    with xlsxwriter.Workbook(io.BytesIO(), {"constant_memory": True}) as book:
        sheet = book.add_worksheet()
        for place, row in enumerate(rows):
            sheet.write_row(place, 0, row)
