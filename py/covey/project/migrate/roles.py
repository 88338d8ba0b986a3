"""Which columns were features in an earlier format, as choices that today's rules cannot overrule."""

from covey.tables.families import OUTSIDE
from covey.tables.infer import role_rules as rules
from covey.tables.infer.numbers import is_number
from covey.tables.table import Column, Role, Table

# A rule is known by the reason that it gives.
_FIRST = {
    rules.POSITION,
    rules.SPARSE,
    rules.RESULT,
    rules.CLASS,
    rules.ID,
    rules.DATE,
    rules.POSTCODE,
    rules.COUNTER,
}
_REASONS = {1: _FIRST, 2: _FIRST | {rules.BOOKKEEPING, rules.ESTIMATE, rules.SERIAL}}
# Format 2 told the samples from the other columns in the output of MaxQuant and of FragPipe.
_KNOWN_MATRICES = {"majority protein ids", "protein probability"}


def earlier_roles(table: Table, version: int) -> dict[str, Role]:
    """Only those that need to be said."""
    judge, then = rules.RoleRules(table.columns, table.headings), dict[str, Role]()
    knew_samples = version > 1 and not _KNOWN_MATRICES.isdisjoint(judge.words)
    for place, column in enumerate(table.columns):
        if (table.origin and place in table.origin.roles) or (knew_samples and column.aside == OUTSIDE):
            then[column.name] = column.role
            continue
        then[column.name] = "ignore" if column.role == "feature" else column.role
        if column.numbers is not None and (version > 1 or _has_plain_numbers(column)):
            role = rules.role_for(
                next((each for each in judge.reasons(place) if each in _REASONS[version]), None)
            )
            if "feature" in (role, column.role):
                then[column.name] = role
    if "feature" not in then.values():  # The last resorts are as they were.
        return {}
    # Format 1 is a plain table, of which nothing is proposed. Otherwise any other column may be.
    proposable = () if version == 1 else ("describe", "ignore")
    return {c.name: then[c.name] for c in table.columns if then[c.name] != c.role or c.role in proposable}


def _has_plain_numbers(column: Column) -> bool:
    """In format 1 a duration, or a number such as <0.5, was text."""
    texts = column.cells[~column.blank].sample(200)
    return 2 * sum(is_number(text.strip()) for text in texts) >= len(texts)
