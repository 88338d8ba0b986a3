"""Each column of the file is a point."""

from dataclasses import replace

from covey.prepare.draft import Draft, Shaped
from covey.prepare.steps.base import Step, Words
from covey.tables.transpose import transposed
from covey.work import Work


class Transpose(Step):
    is_spent = True

    def apply(self, draft: Draft) -> Work[None]:
        before, table = draft.shaped, (yield from transposed(draft.table))
        turned = Shaped(table, table, "column", feature_label=before.table.label, has_file_rows=False)
        draft.reshape(replace(turned, derived=before.derived))

    def describe(self, draft: Draft) -> Words:
        sentence = "The table was transposed first, so that each of its columns became a row."
        return Words([sentence], "each column taken as a point")
