"""The worded answers that surveys offer, each scale from its lowest step to its highest."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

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

    steps: tuple[re.Pattern[str], ...] = ()
    """None of them if the answers carry their own numbers."""

    def step_of(self, answer: str) -> int | None:
        if not self.steps:
            found = _NUMBERED.fullmatch(answer.strip())
            return int(found[1] or found[3]) if found else None
        plain = _plain(answer)
        return next((place for place, step in enumerate(self.steps) if step.fullmatch(plain)), None)

    @property
    def middle(self) -> list[int]:
        """The neutral step, which keeps the two sides apart even where nobody chose it."""
        return [place for place, step in enumerate(self.steps) if step.pattern == _MIDDLE]


def tally_of(column: Column) -> dict[str, int]:
    """How often each answer was given."""
    answers, codes = column.levels()
    return dict(zip(answers, np.bincount((codes + 1).astype(np.intp))[1:].tolist(), strict=True))


def scale_of(tally: Mapping[str, int]) -> AnswerScale | None:
    """The scale with a step for most of these answers, which come with how often each was given."""
    if len(tally) > _MOST_ANSWERS:
        return None
    best, fewest = None, _MOST_STRAYS * sum(tally.values())
    for steps in [*_SCALES, []]:
        scale = AnswerScale(tuple(map(re.compile, steps)))
        places = {answer: scale.step_of(answer[:80]) for answer in tally}
        known = {answer: place for answer, place in places.items() if place is not None}
        # "Group 1" and "Group 2" are names: on a numbered scale, the words differ too.
        names = not steps and len({re.sub(r"\d+", "", answer) for answer in known}) == 1
        if names or len(set(known.values())) < (2 if steps else max(3, len(known))):
            continue
        strays = sum(
            count for answer, count in tally.items() if answer not in known and not is_no_answer(answer)
        )
        if not strays:
            return scale
        if strays < fewest:
            best, fewest = scale, strays
    return best


def is_no_answer(answer: str) -> bool:
    return bool(_NO_ANSWER.fullmatch(_plain(answer)))


def _plain(answer: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", answer).casefold()))


def is_ticks(scale: AnswerScale) -> bool:
    return [step.pattern for step in scale.steps] == _TICKS
