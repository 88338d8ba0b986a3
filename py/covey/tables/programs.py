"""What other programs write beside their data: statistics and bookkeeping, as one table.

Columns are matched by their `heading_words`, so that "adj.P.Val" is "adj p val".
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Program:
    name: str
    signature: tuple[str, ...]
    """Columns that must all be there."""
    statistics: str | None = None
    """Columns that test the data, or keep its books."""
    estimates: str | None = None
    """Statistics that are clustered if the table has none of the data that they came from."""
    values: tuple[str, ...] = ()
    """The families of data columns, best first. The first that is there is used, and all else set aside."""
    label: str | None = None
    """The column that names the rows best."""
    header_lines: int = 0
    """How many lines of words may follow the header."""
    rejects: str | None = None
    """Columns where "+" marks a line that is no part of the data."""


def _of_any_contrast(statistics: str) -> str:
    return rf"(.* )?({statistics})( .*)?"


_P_VALUES = r"p ?val(ue)?s?|p ?adj(ust(ed)?)?|adj(usted)? p( ?val(ue)?)?|q ?val(ue)?s?|fdr"
P_VALUE = re.compile(_of_any_contrast(_P_VALUES))
_TIMESTAMP = "timestamp|zeitstempel|horodateur|marca temporal|carimbo de data hora"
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
        "MaxQuant",
        ("majority protein ids?|leading (razor )?proteins?", "reverse|potential contaminant|peptides|score"),
        values=(
            "lfq intensity .+",
            r"reporter intensity corrected \d+ .+",
            r"reporter intensity corrected \d+",
            r"reporter intensity \d.*",
            "ratio [hm] [lm] normalized .+",
            "i ?baq (?!peptides).+",
            "intensity .+",
        ),
        label="gene names|majority protein ids?",
        rejects="reverse|(potential )?contaminant|only identified by site",
    ),
    Program(
        "FragPipe",
        ("protein probability", "top peptide probability"),
        values=(".+ max ?lfq intensity", "(?!.*(total|unique)).+ intensity", "(?!combined).+ spectral count"),
        label="gene",
    ),
    Program(
        "Proteome Discoverer",
        ("accession", "# ?psms"),
        values=(
            "abundances normalized .+",
            "abundance f ?\\d.*",
            "abundances (grouped|scaled) (?!cv|count).+",
        ),
        label="accession",
    ),
    Program(
        "DIA-NN", ("protein group", "first protein description"), statistics="n (proteotypic )?sequences"
    ),
    Program(
        "featureCounts",
        ("gene ?id", "chr", "start", "end", "strand", "length"),
        statistics="chr|start|end|strand|length",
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
            "|location (latitude|longitude|accuracy)|q (recaptcha|relevant|ballot|total duration|url).*"
            "|.+ (first|last) click|.+ page submit|.+ click count|.+ do( .+)?(?<=\\d)|.+ \\d+ text"
        ),
        label="response id",
        header_lines=2,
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

# These come with no header to know them by, and are matched against a line's first cell as it stands.
BOOKKEEPING_LINE = re.compile(
    r"(__)?(no_feature|too_low_aQual|not_aligned|alignment_not_unique)|__ambiguous"  # HTSeq
    r"|N_(unmapped|multimapping|noFeature|ambiguous)"  # STAR
    r"|EWEIGHT"  # Cluster 3.0
    r"|#q2:types"  # QIIME 2
    r"|UNMAPPED|UNINTEGRATED"  # HUMAnN
)
_WORD = re.compile(r"[^\W_]+°?|#")
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")


def heading_words(name: str) -> str:
    """A column's name in lower case, with one space between its words: "CustomerID" is "customer id"."""
    return " ".join(_WORD.findall(_CAMEL_HUMP.sub(" ", name[:200]))).lower()


def find_program(words: Sequence[str]) -> Program | None:
    """The program that writes columns with these `heading_words`, if it is a known one."""
    headings = "\n".join(words)
    for program in PROGRAMS:
        if all(re.search(f"^({column})$", headings, re.MULTILINE) for column in program.signature):
            return program
    return None
