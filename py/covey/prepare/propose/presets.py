"""Readings that use one sort of column, with equal weights. Only places and pairs are ever taken unasked."""

import re

from covey.errors import CoveyError
from covey.prepare.draft import Shaped
from covey.prepare.propose.base import Choices, Kind
from covey.prepare.propose.column_types import FEWEST_QUESTIONS, code_columns, column_types
from covey.prepare.propose.evidence.amounts import blanks_mean_absent, share_a_unit
from covey.prepare.propose.evidence.statistics import Statistics
from covey.prepare.propose.mixed import ONE_OF_A_SET, OUTCOME, for_amounts
from covey.prepare.recipe.recipe import Recipe
from covey.prepare.steps.encoders.cycles import coordinates_of
from covey.tables.programs import heading_words
from covey.wording import flag
from covey.work import Work

# Who answered, or what became of them, describes the groups that the answers make.
_BACKGROUND = re.compile(
    r"((what is |what s )?your |respondent |household |annual |highest )*"
    r"(age|gender|sex|senior citizen|marital|education|income|race|ethnicity|occupation|employment|region"
    r"|country|location|nationality|language|alter|geschlecht|edad|sexo)"
    rf"( (group|range|band|status|level|.* region))?|how old are you|status|{OUTCOME}"
)
_QUESTION = re.compile(r"\?|^[Qq]\d|(\S+ ){5}")


class Plain(Kind):
    name = "plain"
    title = "a plain table"
    help = "The columns as they are. Nothing is logged, limited or set aside unasked."


class Measurements(Kind):
    name = "measurements"
    title = "measurements"
    help = "Only the amounts, each counting equally. Skewed ones are logged, and wild values limited."
    aside = "flags and codes are not measurements"

    def arrange(self, stats: Statistics, recipe: Recipe) -> Choices:
        if blanks_mean_absent(stats):
            return {"blanks": "zero"}
        codes = [] if recipe.transpose or share_a_unit(stats.features) else code_columns(stats.features)
        are_all = len(codes) == len(stats.features.varying.names)
        return {} if are_all else {"roles": dict.fromkeys(codes, "describe")}

    def propose(self, stats: Statistics, recipe: Recipe, shaped: Shaped) -> Choices:
        return for_amounts(stats, recipe)


class SurveyPreset(Kind):
    name = "survey"
    title = "a survey"
    help = "Only the ratings, ticks and categories, each counting equally. Who answered describes."
    aside = "only the answers are clustered"
    figure = "heatmap"

    def arrange(self, stats: Statistics, recipe: Recipe) -> Work[Choices]:
        types = yield from column_types(stats, recipe)
        ordered, categories, codes = (
            [name for name in names if not _BACKGROUND.fullmatch(heading_words(name))]
            for names in ([*types.ratings, *types.answers, *types.flags], types.categories, types.codes)
        )
        dummies = [name for each in types.one_hot for name in each]
        answers = [*ordered, *dummies, *([] if recipe.transpose else [*categories, *codes])]
        # Beside a battery of questions, a few categories say who answered or where, unless they ask too.
        unordered = len(categories) + len(codes) + len(types.one_hot)
        if not recipe.transpose and len(ordered) >= max(FEWEST_QUESTIONS, 2 * unordered):
            answers = [*ordered, *filter(_QUESTION.search, categories)]
        others = [column.name for column in stats.table.columns if column.role == "feature" and answers]
        return {
            "roles": dict.fromkeys(others, "describe") | dict.fromkeys(answers, "feature"),
            "weights": dict.fromkeys(dummies, ONE_OF_A_SET),
            "categories": codes,
            "scale": "none" if recipe.transpose else "range",
        }


class Places(Kind):
    name = "places"
    title = "places"
    help = "Only latitude and longitude, compared on the globe."
    aside = "places are clustered by where they are"
    figure = "scatter"

    def recognises(self, stats: Statistics, recipe: Recipe) -> bool:
        return self.could_be(stats, recipe) and sum(c.role == "feature" for c in stats.table.columns) == 2

    def could_be(self, stats: Statistics, recipe: Recipe) -> bool:
        return not recipe.transpose and bool(coordinates_of(stats.table))

    def arrange(self, stats: Statistics, recipe: Recipe) -> Choices:
        if not self.could_be(stats, recipe):
            raise CoveyError(
                "Places need one feature called latitude and one called longitude, both in degrees, in a "
                "table that is not transposed. Rename the columns, or choose another kind."
            )
        ours = {column.name for column in coordinates_of(stats.table)}
        others = [name for name in stats.features.names if name not in ours]
        # Half a position, filled in with a median, would be somewhere else altogether.
        return {"roles": dict.fromkeys(others, "describe"), "blanks": "drop"}

    def propose(self, stats: Statistics, recipe: Recipe, shaped: Shaped) -> Choices:
        # A column that the user adds to the three has another unit.
        return {"scale": "none" if len(stats.names) <= 3 else "z"}


class Pairs(Kind):
    name = "pairs"
    title = "pairs"
    help = "Distances or similarities, as a square, a triangle or a list."

    def recognises(self, stats: Statistics, recipe: Recipe) -> bool:
        return stats.table.is_distances

    def arrange(self, stats: Statistics, recipe: Recipe) -> Choices:
        raise CoveyError(
            "This table was not read as pairs. They must form a square, a triangle, or a list of two names "
            f"and a number; then say what they hold{flag('--pairs distances, or similarities')}."
        )
