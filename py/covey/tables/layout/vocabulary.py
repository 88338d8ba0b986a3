"""Words, in several languages, that hint at what a line is. None decides alone."""

import re

_SUM = (
    r"(grand |sub-? ?)?totals?|sum|totale|totaal|total général|(zwischen)?summe|summa|suma|somme|soma"
    r"|gesamt(summe|ergebnis)?|insgesamt|razem|итого|всего|合計|合计|总计|小計|小计"
)
_MEAN = r"mean|average|avg|mittelwert|durchschnitt|moyenne|promedio"
_STATISTICS = {
    rf"({_SUM}|all|overall|world)\b.{{0,20}}|.* total": ("sum", "mean"),
    rf"(overall |grand )?({_MEAN})\b.{{0,20}}|.* ({_MEAN})": ("mean",),
    r"(sd|st(an)?d(ard)?\.? ?(dev(iation)?)?|st\.? ?dev)\.?[ps]?": ("sd", "population sd"),
    r"sem?|st(an)?d(ard)?\.? ?err(or)?\.?": ("standard error",),
    r"var(iance)?": ("variance",),
    r"median": ("median",),
    r"min(imum)?\.?": ("min",),
    r"max(imum)?\.?": ("max",),
    r"n|count": ("count",),
}
_STATISTIC = re.compile("|".join(f"(?P<_{i}>{name}):?" for i, name in enumerate(_STATISTICS)), re.IGNORECASE)

NOTE = re.compile(
    r"[*†‡©]|[#!](?!\d)|[=_]{3}|-{4}|(foot)?notes$|\(?\d+ rows?\b|[^\W\d][\w ]{0,20}:(\s|$)"
    r"|(copyright|generated|exported|downloaded|last updated|end of)\b",
    re.IGNORECASE,
)
"""How a note opens."""
UNIT = re.compile(
    r"[(\[].*[)\]]|[-:= ]*|units?|[%$€£°]\w?|[kcmµμn]?([gmls]|mol)(/\w{1,3})?|years?|kcal|usd|eur|pp[mb]"
    r"|numeric|categorical|continuous|discrete|(float|int)\d*|integer|double",
    re.IGNORECASE,
)
LABEL_HEADING = re.compile(
    r"(\w+[ _])?(id|name|gene|sample|country|label|probe|city|state|region|time)s?", re.IGNORECASE
)
"""What heads a column of the rows' names."""
ANNOTATION_NAME = re.compile(
    r"(\w+[ _])?(label|class|group|condition|treatment|batch|tissue|type|status|sex|gender|grade|stage"
    r"|genotype|phenotype|replicate|time ?point|cohort|diagnosis)s?",
    re.IGNORECASE,
)
"""What a line is called that annotates the samples of a matrix."""
GEO_ANNOTATIONS = ("!Sample_title", "!Sample_source_name", "!Sample_characteristics")
"""How the lines open that describe the samples of a GEO series matrix, above its table."""
NO_VALUE = re.compile(
    r"[<>≤≥~].*\d.*|absent|sick|ill|late|refused|declined|withheld|withdrawn|pending|closed|failed|error"
    r"|excused|tb[acd]|dn[sfq]|bdl|trace|not \w+|no \w+|don.t know",
    re.IGNORECASE,
)
"""What a row may hold in place of a number."""


def statistics_named(label: str) -> tuple[str, ...]:
    """The statistics that a row with this label may be."""
    named = _STATISTIC.fullmatch(label.strip()[:80])
    return list(_STATISTICS.values())[int(str(named.lastgroup)[1:])] if named else ()
