"""Generated tables with planted groups, saved the way an analyst and a biologist would have them."""

import datetime
import io

import numpy as np
import xlsxwriter

MEASURES = {
    "Age": ([24, 41, 63, 45], 3, 0),
    "Income": ([28e3, 95e3, 42e3, 60e3], 5e3, 2),
    "Annual spend": ([900, 5200, 1500, 3400], 170, 2),
    "Orders": ([30, 22, 9, 48], 2, 0),
    "Basket": ([30, 230, 160, 70], 6, 2),
    "Visits": ([150, 40, 22, 90], 5, 0),
    "Return rate": ([0.2, 0.08, 0.05, 0.33], 0.01, 3),
    "Discount": ([0.3, 0.05, 0.14, 0.22], 0.01, 3),
    "Tickets": ([5, 10, 20, 15], 1, 0),
}
FORMATS = {
    "Signed up": "yyyy-mm-dd",
    "Last order": "dd/mm/yyyy",
    "Income": "$#,##0.00",
    "Annual spend": "$#,##0.00",
    "Return rate": "0.0%",
}


def customers(count, seed=0):
    """A workbook of 18 mixed columns with 8% blanks, its customer IDs, and each one's segment."""
    random = np.random.default_rng(seed)
    segments = random.choice(4, count, p=[0.4, 0.3, 0.2, 0.1])
    ids = [f"{seed}{row:06}" for row in random.permutation(count)]

    def dates():
        return [
            datetime.date(2020, 1, 1) + datetime.timedelta(day)
            for day in random.integers(2000, size=count).tolist()
        ]

    def levels(*names):
        return random.choice(names, count).tolist()

    columns = {
        "Signed up": dates(),
        "Last order": dates(),
        "Postcode": [f"{code:05}" for code in random.integers(99999, size=count)],
        "Region": levels("EU", "NA", "APAC", "LATAM"),
        "Channel": levels("web", "shop", "phone"),
        "Newsletter": levels("yes", "no"),
        "Plan": np.array(["student", "premium", "senior", "family"])[segments].tolist(),
        "Lucky number": random.integers(100, size=count).tolist(),
    }
    for name, (means, sd, digits) in MEASURES.items():
        columns[name] = (np.take(means, segments) + sd * random.normal(size=count)).round(digits).tolist()
    for name, cells in columns.items():
        blanks = random.random(count) < 0.08 * 18 / 17
        columns[name] = [None if blank else cell for cell, blank in zip(cells, blanks, strict=True)]

    content = io.BytesIO()
    with xlsxwriter.Workbook(content) as book:
        sheet = book.add_worksheet("Customers")
        for index, (name, cells) in enumerate({"Customer ID": ids, **columns}.items()):
            style = book.add_format({"num_format": FORMATS[name]}) if name in FORMATS else None
            sheet.write(0, index, name)
            sheet.write_column(1, index, cells, style)
    return content.getvalue(), ids, segments


def expression(genes, planted):
    """Counts of genes by 48 samples as TSV, each gene's module (-1 for none), and each sample's tissue."""
    random = np.random.default_rng(1)
    tissues = random.permutation(np.arange(48) % 3)
    modules = np.full(genes, -1)
    modules[random.choice(genes, planted, replace=False)] = random.choice(4, planted, p=[0.4, 0.3, 0.2, 0.1])
    effects = np.array([[3, 0, 0], [0, 3, 0], [0, 0, 3], [0, 3, 3], [0, 0, 0]])
    logs = (
        random.uniform(5, 12, (genes, 1)) + effects[modules][:, tissues] + random.normal(0, 0.4, (genes, 48))
    )
    counts = np.rint(2**logs).astype(int)
    counts[np.flatnonzero(modules < 0)[:50]] = 0
    lines = ["\t".join(["gene", *(f"S{sample:02}" for sample in range(48))])]
    lines += ["\t".join([f"G{gene:05}", *map(str, row)]) for gene, row in enumerate(counts.tolist())]
    return "\n".join(lines), modules, tissues
