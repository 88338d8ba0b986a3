"""What programs write beside their data: statistics and bookkeeping, as one table.

Columns are matched by their `heading_words`, so that "adj.P.Val" is "adj p val".
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from covey.arrays import Flags, Ints
from covey.tables.cells import Cells


class Added(StrEnum):
    """The columns that Covey's own exports add. A number may follow: a cluster's, or that of a second run."""

    CLUSTER = "cluster"
    NAME = "cluster_name"
    FILLED = "filled_cells"
    LEFT_OUT = "left_out"
    UNFAMILIAR = "unfamiliar"
    MEDOID = "cluster_medoid"
    MEMBERSHIP = "membership"
    CONFIDENCE = "cluster_confidence"
    DOUBTFUL = "cluster_doubtful"


@dataclass(frozen=True)
class Program:
    name: str
    signature: tuple[str, ...]
    """Columns that must all be there."""
    statistics: str | None = None
    """Columns that test the data, or keep its books."""
    estimates: str | None = None
    """Statistics that are clustered if the table has none of the data that they came from."""
    label: str | None = None
    """The column that names the rows best."""
    header_lines: int = 0
    """How many lines of words may follow the header."""
    first_cell: str = ".*"
    """What stands below the first heading."""


def _of_any_contrast(statistics: str) -> str:
    return rf"(.* )?({statistics})( .*)?"


_P_VALUES = r"p ?val(ue)?s?|p ?adj(ust(ed)?)?|adj(usted)? p( ?val(ue)?)?|q ?val(ue)?s?|fdr"
P_VALUE = re.compile(_of_any_contrast(_P_VALUES))
_TIMESTAMP = "timestamp|zeitstempel|horodateur|marca temporal|carimbo de data hora"
_PROTEINS = _of_any_contrast("peptides|psms|protein (ids?|probability)|leading (razor )?proteins?")
_QUALTRICS = (
    "location (latitude|longitude|accuracy)|q (recaptcha|relevant|ballot|total duration|url).*"
    r"|.+ (first|last) click|.+ page submit|.+ click count|.+ do( .+)?(?<=\d)|.+ \d+ text"
)
_FOLD_CHANGES = r"log2? ?(fc|fold ?change)"

PROGRAMS = (
    Program(
        "DESeq2",
        (_of_any_contrast("log2 ?fold ?change"), _of_any_contrast("padj|pvalue|pval|svalue")),
        statistics=_of_any_contrast(rf"lfc ?se|stat|svalue|{_P_VALUES}"),
        estimates=_of_any_contrast(rf"base ?mean|{_FOLD_CHANGES}"),
    ),
    Program(
        "edgeR or limma",
        (_of_any_contrast("log ?fc|ave ?expr"), _of_any_contrast(_P_VALUES)),
        statistics=rf"[tbf]|lr|ci [lr]|{_of_any_contrast(_P_VALUES)}",
        estimates=_of_any_contrast(rf"log ?cpm|ave ?expr|{_FOLD_CHANGES}"),
    ),
    Program(
        "Seurat",
        ("p val adj", "pct 1", "pct 2"),
        statistics="p val( adj)?",
        estimates=r"avg log2? ?fc|pct \d",
        label="gene",
    ),
    Program(
        "DIA-NN", ("protein group", "first protein description"), statistics="n (proteotypic )?sequences"
    ),
    Program("Proteomics", (_PROTEINS,), label="gene( names)?|majority protein ids?|accession"),
    Program(
        "featureCounts",
        ("gene ?id", "chr", "start", "end", "strand", "length"),
        label="gene ?id",
    ),
    Program("Salmon or kallisto", ("eff(ective)? ?length",), statistics="(eff(ective)? ?)?length"),
    Program("QIIME", ("#? ?(otu|feature|asv) ?id",), statistics="confidence|taxon(omy)?|consensus ?lineage"),
    Program("mothur", ("label", "group", "num otus"), statistics="label|num otus", label="group"),
    Program(
        "MetaPhlAn", ("#? ?clade name",), statistics="(ncbi )?tax ?id|clade taxid", label="#? ?clade name"
    ),
    Program(
        "Qualtrics",
        ("start date", "end date", "response id|ipaddress|recorded date"),
        statistics=(
            "(start|end|recorded) date|status|ip ?address|progress|duration in seconds|finished"
            "|response (id|set)|recipient .+|external (data )?reference|distribution channel|user language"
            f"|{_QUALTRICS}"
        ),
        label="response id",
        header_lines=2,
    ),
    Program(
        "Qualtrics, until 2016",
        ("v1", "v10"),
        statistics=rf"v(\d|10)|{_QUALTRICS}",
        label="v1",
        header_lines=1,
        first_cell=r"Response ?ID|R_\w+",
    ),
    Program(
        "SurveyMonkey",
        ("respondent id", "collector id"),
        statistics=(
            "(respondent|collector) id|(start|end) date|date (created|modified)|ip address|email address"
            r"|(first|last) name|custom( data)?( \d)?"
        ),
        label="respondent id",
        header_lines=1,
    ),
    Program("Google Forms", (_TIMESTAMP, "email address"), statistics=f"{_TIMESTAMP}|email address"),
    Program(
        "Microsoft Forms",
        ("id", "start time", "completion time"),
        statistics="id|(start|completion|last modified) time|email|total points|(points|feedback) .+",
    ),
    Program(
        "LimeSurvey",
        ("submitdate|date submitted", "lastpage|last page"),
        statistics=(
            "(response )?id|submitdate|date (submitted|started|last action)|last ?page|start ?language"
            "|seed|token|startdate|datestamp|ipaddr|ip address|refurl|(interview|total|group) ?time.*"
        ),
    ),
    Program(
        "Typeform",
        ("network id", "submit date utc"),
        statistics="#|network id|.+ date utc|response type|tags",
    ),
    Program(
        "KoboToolbox",
        ("uuid", "submission time"),
        statistics="start|end|today|deviceid|id|uuid|submission time|(validation )?status|version|index",
    ),
    Program(
        "REDCap",
        ("record id", ".+ complete"),
        statistics="record id|redcap .+|.+ (complete|timestamp)",
        label="record id",
    ),
)

# Where a table gives several quantities for each sample, the first of these is clustered: the most processed.
QUANTITIES = tuple(
    map(
        re.compile,
        (
            "lfq intensity .+|.+ max ?lfq intensity|abundances? normali[sz]ed .+",
            r"reporter intensity corrected \d+ .+",
            r"reporter intensity corrected \d+",
            r"reporter intensity \d.*",
            "ratio [hm] [lm] normalized .+",
            "i ?baq (?!peptides).+",
            "(intensity|abundance) (?!ratio).+|(?!.*(total|unique)).+ intensity",
            "abundances (grouped|scaled) (?!cv|count).+|(?!combined).+ spectral count",
        ),
    )
)
REJECTS = re.compile("reverse|decoy|(potential )?contaminant|only identified by site", re.IGNORECASE)
"""In a table of proteins, the columns that mark a row as no part of the data."""
# These come with no header to know them by, and are matched against a line's first cell as it stands.
BOOKKEEPING_LINE = re.compile(
    r"(__)?(no_feature|too_low_aQual|not_aligned|alignment_not_unique)|__ambiguous"  # HTSeq
    r"|N_(unmapped|multimapping|noFeature|ambiguous)"  # STAR
    r"|EWEIGHT"  # Cluster 3.0
    r"|#q2:types"  # QIIME 2
    r"|UNMAPPED|UNINTEGRATED"  # HUMAnN
)
# Programs keep their books in so many lines at either end.
_END_LINES = 6
_ADDED = re.compile(rf"({'|'.join(Added).replace('_', ' ')})( \d+){{0,2}}")
_WORD = re.compile(r"[^\W_]+°?|#")
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")


def heading_words(name: str) -> str:
    """A column's name in lower case, with one space between its words: "CustomerID" is "customer id"."""
    return " ".join(_WORD.findall(_CAMEL_HUMP.sub(" ", name[:200]))).lower()


def find_program(words: Sequence[str], first_cell: str) -> Program | None:
    """The program that writes columns with these `heading_words`, if it is a known one."""
    headings = "\n".join(words)
    for program in PROGRAMS:
        is_signed = all(re.search(f"^({column})$", headings, re.MULTILINE) for column in program.signature)
        if is_signed and re.match(program.first_cell, first_cell):
            return program
    return None


def names_proteins(words: Iterable[str]) -> bool:
    return any(re.fullmatch(_PROTEINS, name) for name in words)


def find_added(words: Sequence[str]) -> set[str]:
    """Those that an export added beside the clusters. Elsewhere, "membership" may be the user's own word."""
    found = {name: match[1] for name in words if (match := _ADDED.fullmatch(name))}
    has_clusters = Added.CLUSTER in found.values()
    return {name for name, stem in found.items() if stem != Added.CLUSTER and (has_clusters or " " in stem)}


def find_bookkeeping(names: Cells, rows: Ints) -> Flags:
    """Which of these `rows`, by their `names`, are a program's counts of what it could not place."""
    found = np.zeros(len(rows), np.bool_)
    for end in (slice(_END_LINES), slice(-_END_LINES, None)):
        found[end] = [bool(BOOKKEEPING_LINE.fullmatch(text)) for text in names[rows[end]].texts()]
    return found
