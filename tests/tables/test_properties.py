"""Seeded. For a longer run, set COVEY_FUZZ to the number of files to try."""

import csv
import io
import os
import random
import warnings

import numpy as np
import pandas as pd
import pytest

import covey
from covey import CoveyError
from tables.reading import features, read
from tables.test_formats import FILES, xlsx
from tables.test_layouts import SAVINGS

COUNT = int(os.environ.get("COVEY_FUZZ", 600))
SPLINTERS = [*'",;\t| \n\r#.-e0%$([{\0\\', "NA", "1e999", "Total", "\ufeff", "é", '""', "\n\n", "9" * 30, "٣"]


def damaged(content, draw):
    for _ in range(draw.choice([1, 1, 2, 5, 20])):
        start = draw.randrange(len(content) + 1)
        stop = start + draw.choice([0, 0, 1, 3, 30, len(content)])
        piece = draw.choice(
            [draw.choice(SPLINTERS).encode(), draw.randbytes(1), b"", content[start // 2 : start]]
        )
        content = content[:start] + piece + content[stop:]
    return content


def test_a_damaged_file_gives_a_table_or_a_clear_error():
    seeds = [*SAVINGS.values(), *(make() for make in FILES.values())]
    seeds = [seed.encode() if isinstance(seed, str) else seed for seed in seeds]
    outcomes = set()
    for seed in range(COUNT):
        draw = random.Random(seed)
        if seed % 5:
            content = damaged(draw.choice(seeds), draw)
        else:
            content = "".join(draw.choices([*SPLINTERS, *"12ab,,\n\n"], k=draw.randrange(40))).encode()
        try:
            with warnings.catch_warnings(action="error"):
                table = read(content, header=draw.choice([None] * 6 + [0, 2]))
                assert {len(column.texts()) for column in table.columns} == {table.row_count}
                assert len({column.name for column in table.columns}) == len(table.columns)
                if seed % 4 == 0:
                    assert (
                        len(covey.analyse(table, covey.Recipe(algorithm="tree")).clusters) == table.row_count
                    )
            outcomes.add("table")
        except CoveyError as error:
            assert str(error).endswith((".", "?"))
            outcomes.add("error")
        except Exception as error:
            error.add_note(f"seed {seed}: {content[:300]!r}")
            raise
    assert outcomes == {"table", "error"}


def saved(rows, draw):
    """As CSV, in a dialect of `draw`'s choosing."""
    separator, mark = draw.choice([",.", ",.", ";,", ";.", "\t.", "\t,", "|.", ",,"])
    blank, text = draw.choice(["", "NA", "n/a", "#N/A"]), io.StringIO()
    writer = csv.writer(
        text,
        delimiter=separator,
        quoting=draw.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
        lineterminator=draw.choice(["\n", "\r\n"]),
    )

    def spell(value):
        return value if isinstance(value, str) else blank if value != value else str(value).replace(".", mark)

    margin = [""] * (len(rows[0]) - 1) * draw.randrange(2)
    writer.writerows([["Survey of 2024", *margin], []] * draw.randrange(2))
    writer.writerows([spell(value) for value in row] for row in rows)
    writer.writerows([[], ["Source: our own records", *margin]] * draw.randrange(2))
    return text.getvalue().encode(draw.choice(["utf-8", "utf-8-sig", "utf-16"]))


def test_any_table_comes_back_from_any_dialect():
    for seed in range(COUNT // 4):
        draw, numbers = random.Random(seed), np.random.default_rng(seed)
        height, width = draw.choice([4, 9, 30]), draw.choice([2, 3, 8])
        values = (numbers.normal(size=(height, width)) * 10.0 ** numbers.integers(5, size=width)).round(2)
        values[numbers.integers(height), numbers.integers(width)] = np.nan
        names = [
            draw.choice(["Zoë", "Lee, J.", 'The "Oak"', "a;b", "x y"]) + f" {row}" for row in range(height)
        ]
        headings = [f"{draw.choice(['mass', 'size, cm', 'Größe'])} {column}" for column in range(width)]
        rows = [
            ["name", *headings],
            *([name, *row] for name, row in zip(names, values.tolist(), strict=True)),
        ]
        content = saved(rows, draw)
        table, expected = read(content), np.where(np.isnan(values), None, values).T.tolist()
        assert features(table) == dict(zip(headings, expected, strict=True)), content
        assert table.label.texts() == names


@pytest.mark.parametrize("sample", ["iris", "penguins", "wine", "countries", "digits"])
def test_a_sample_saved_again_gives_the_same_clusters(sample, pytestconfig):
    path = pytestconfig.rootpath / f"site/samples/{sample}.csv"
    frame = pd.read_csv(path)
    rows = [list(frame), *frame.to_numpy().tolist()]
    savings = [saved(rows, random.Random(seed)) for seed in range(4)]
    savings += [
        frame.to_csv(),
        frame.to_csv(sep=" ", na_rep="NA", index_label=False),
        frame.to_json(orient="records"),
        xlsx(Sheet1=[[None if value != value else value for value in row] for row in rows]),
    ]
    expected = covey.analyse(covey.read_table(path))
    for content in savings:
        result = covey.analyse(read(content), covey.Recipe(algorithm="tree"))
        assert np.array_equal(result.prepared.matrix, expected.prepared.matrix), content[:200]
    assert covey.analyse(read(savings[0])).clusters == expected.clusters
