"""The worded answers that surveys offer, each scale from its lowest step to its highest."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from covey.prepare.numerics import tally
from covey.tables.table import Column

# A few typing slips, or a rare "Other", leave a column on its scale. They count as blanks.
_MOST_ANSWERS, _MOST_STRAYS = 20, 0.03

_VERY = "strongly|very|extremely|completely|totally|definitely|highly|fully|entirely"
_SOMEWHAT = "somewhat|slightly|mildly|moderately|rather|fairly|partly|partially|mostly|tend to|a little"
_MIDDLE = (
    r"neutral.*|neither.*|undecided|unsure|not sure|uncertain|no opinion|indifferent|mixed|so so|ok(ay)?"
)
_OPPOSITES = (
    ("disagree", "agree"),
    ("(dis|un|not )satisfied", "satisfied"),
    ("(un|not )likely", "likely"),
    ("unimportant", "important"),
    ("unfavou?rabl[ey]", "favou?rabl[ey]"),
    ("uncomfortable", "comfortable"),
    ("unhappy", "happy"),
    ("unfamiliar", "familiar"),
    ("inaccurate", "accurate"),
    ("disapprove", "approve"),
    ("oppose", "support|favou?r"),
    ("dislike", "like"),
    ("negative", "positive"),
    ("difficult|hard", "easy"),
    ("bad", "good"),
    ("worse", "better"),
)


def _bipolar(low: str, high: str) -> list[str]:
    def graded(grade: str, pole: str) -> str:
        return f"({grade}) ({pole})|({pole}) ({grade})"

    very = f"{_VERY}|much|a lot"
    lower = [graded(very, low), low, graded(_SOMEWHAT, low)]
    return [*lower, _MIDDLE, graded(_SOMEWHAT, high), high, graded(very, high)]


_TICKS = [
    "no|n|false|f|unchecked|not selected|off|nein|non|não|nee|falsch|faux|absent|0",
    "yes|y|true|t|checked|selected|on|x|ja|oui|s[ií]|sim|wahr|vrai|present|1",
]
# Each step is a regular expression for the answer in lower case, with single spaces and no punctuation.
_SCALES: list[list[str]] = [
    _TICKS,
    ["no", "maybe|perhaps|sometimes|somewhat|partly|not sure|unsure", "yes"],
    ["definitely (not|no)", "probably (not|no)", f"might or might not|maybe|possibly|{_MIDDLE}",
     "probably( yes)?", "definitely( yes)?"],
    *(_bipolar(low, high) for low, high in _OPPOSITES),
    ["never", "almost never|very rarely|hardly ever", "rarely|seldom", "occasionally",
     "sometimes|some of the time", "about half the time", "often|frequently|fairly often",
     "very often|very frequently|usually|most of the time", "almost always", "always|all( of)? the time"],
    ["never", "less often|rarely", "yearly|annually|once a year|a few times (a|per) year",
     "less than (once a month|monthly)", "monthly|once (a|per) month",
     "(a few|several|2 3) times (a|per) month", "weekly|once (a|per) week",
     "(a few|several|2 3) times (a|per) week", "4 6 times (a|per) week", "daily|every day|once (a|per) day",
     "(a few|several|multiple) times (a|per) day"],
    ["not at all", "several days", "more than half the days", "nearly every day"],
    ["terrible|awful|very (poor|bad)", "poor|bad", "below average", f"fair|average|acceptable|{_MIDDLE}",
     "above average", "good", "very good", "excellent|outstanding"],
    ["none", "very low", "low|mild|small", "medium|moderate|average|normal", "high|severe|large",
     "very (high|severe|large)"],
    ["not at all|none( at all)?", "very little|not much", "a little( bit)?|slightly", "some(what)?",
     "moderately|a moderate amount", "quite a (bit|lot)|a fair amount", "a lot|much|very",
     "very much|a great deal|extremely"],
    # With any adjective: "not at all useful" to "extremely useful".
    [r"not at all \w+|not \w+ at all", r"not (very |so |too |that )?\w+", r"(slightly|a little) \w+",
     r"somewhat \w+", r"neutral|(moderately|fairly) \w+", r"quite \w+|(important|useful|interested|likely)",
     r"very \w+", r"(extremely|completely) \w+"],
    ["(stimme|trifft) (überhaupt|gar) nicht zu", "(stimme|trifft) nicht zu", "(stimme|trifft) eher nicht zu",
     "teils teils|weder noch|neutral", "(stimme|trifft) eher zu", "(stimme|trifft) zu",
     "(stimme|trifft) (voll|völlig|voll und ganz) zu"],
    ["nie", "selten", "manchmal|gelegentlich", "oft|häufig", "sehr (oft|häufig)", "immer"],
    ["(totalmente|muy) en desacuerdo", "en desacuerdo", "ni de acuerdo ni en desacuerdo|neutral|indiferente",
     "de acuerdo", "(totalmente|muy) de acuerdo"],
    ["nunca", "casi nunca|rara vez", "a veces|algunas veces", "a menudo|casi siempre", "siempre"],
    ["pas du tout d accord", "pas d accord", "plutôt pas d accord", "neutre|ni d accord ni.*",
     "plutôt d accord", "d accord", "tout à fait d accord"],
    ["discordo totalmente", "discordo", "discordo parcialmente", "neutro|indiferente|n(ão|em) concordo nem.*",
     "concordo parcialmente", "concordo", "concordo totalmente"],
]  # fmt: skip
_NO_ANSWER = re.compile(
    r"(i )?(don t|do not|dont) know.*|n a|not applicable|does not apply|no (answer|response|opinion)|refused"
    r"|prefer not to.*|unfamiliar n a|not sure|unsure|can t say|wei(ß|ss) nicht|keine angabe|no s[eé]|ns nc"
)
# "4 - Often", "Strongly agree (5)", or a bare 3 between two labelled ends.
_NUMBERED = re.compile(r"\(?(-?\d\d?)\)?(\s*[-–=.:)(]?\s*[^\d\s].*)?|[^\d]+?[\s(=-]+(\d\d?)\)?")


@dataclass(frozen=True)
class AnswerScale:
    """Puts answers in order."""

    steps: Sequence[str] = ()
    """None of them if the answers carry their own numbers."""

    @property
    def is_ticks(self) -> bool:
        return self.steps == tuple(_TICKS)

    def steps_of(self, answers: Iterable[str]) -> dict[str, int]:
        """For those of the answers that are on it."""
        if not self.steps:
            numbered = {answer: _NUMBERED.fullmatch(answer[:80].strip()) for answer in answers}
            return {answer: int(found[1] or found[3]) for answer, found in numbered.items() if found}
        pattern = re.compile("|".join(f"(?P<_{place}>{step})" for place, step in enumerate(self.steps)))
        worded = {answer: pattern.fullmatch(_plain(answer[:80])) for answer in answers}
        return {answer: int(str(found.lastgroup)[1:]) for answer, found in worded.items() if found}

    def scores_of(self, answers: Iterable[str]) -> dict[str, float]:
        """The steps that the survey offered count 1, 2, 3 and so on, and ticks 0 and 1."""
        steps = self.steps_of(answers)
        if not self.steps or self.is_ticks:
            return {answer: float(step) for answer, step in steps.items()}
        # The neutral step keeps the two sides apart even where nobody chose it.
        offered = sorted({*steps.values(), *(at for at, step in enumerate(self.steps) if step == _MIDDLE)})
        return {answer: offered.index(step) + 1.0 for answer, step in steps.items()}


def tally_of(column: Column) -> dict[str, int]:
    """How often each answer was given."""
    answers, codes = column.levels()
    return dict(zip(answers, tally(codes).tolist(), strict=True))


def scale_of(counts: Mapping[str, int]) -> AnswerScale | None:
    """The scale with a step for most of these answers, which come with how often each was given."""
    if len(counts) > _MOST_ANSWERS:
        return None
    best, fewest = None, _MOST_STRAYS * sum(counts.values())
    for steps in [*_SCALES, []]:
        known = (scale := AnswerScale(tuple(steps))).steps_of(counts)
        # "Group 1" and "Group 2" are names: on a numbered scale, the words differ too.
        names = not steps and len({re.sub(r"\d+", "", answer) for answer in known}) == 1
        if names or len(set(known.values())) < (2 if steps else max(3, len(known))):
            continue
        others = (answer for answer in counts if answer not in known)
        strays = sum(counts[answer] for answer in others if not _NO_ANSWER.fullmatch(_plain(answer)))
        if not strays:
            return scale
        if strays < fewest:
            best, fewest = scale, strays
    return best


def _plain(answer: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", answer).casefold()))
