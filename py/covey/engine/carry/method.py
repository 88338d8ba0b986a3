"""Carries the method's choices, and what was done to the clusters, across a change."""

from contextlib import suppress

from covey.analysis.names.match import index_clusters
from covey.analysis.result import Result
from covey.engine.carry.change import Change
from covey.engine.stages import cache_for, result_for
from covey.errors import CoveyError
from covey.prepare.recipe import parsers
from covey.prepare.recipe.recipe import AUTO, Recipe, RecipeValues
from covey.work import Work

_ON_THE_TREE = ("flipped", "flipped_columns", "collapsed")
_CUT = ("k", "height", "merge")


def carry_method(change: Change) -> None:
    """An algorithm gets only the choices that it can take, and gets back those that it had before."""
    before, recipe = change.before["recipe"], change.recipe
    left, algorithm = before.get("algorithm", AUTO), recipe.get("algorithm", AUTO)
    if change.alters("only"):
        selections = [each.get("only") for each in change.earlier]
        if recipe.get("only") in selections:
            del change.earlier[selections.index(recipe.get("only")) + 1 :]
        if "only" not in recipe:
            change.forget_other_selections()
        elif recipe["only"] not in selections:
            _remember(change)
    if "algorithm" not in change.named or not change.alters("algorithm"):
        return
    if left != algorithm:
        change.drop("figure")
    with suppress(CoveyError):
        # Auto takes back nothing, since the user could not see it there.
        for each in change.earlier if algorithm != AUTO else []:
            if each.get("algorithm", algorithm) == algorithm:
                returned = _unsuited(each, left) - change.named - set(_CUT)
                recipe |= {name: each[name] for name in returned}
        change.drop(*_unsuited(recipe, algorithm) - {"height"})
    if left != AUTO and not change.alters("only"):
        _remember(change)


def _unsuited(recipe: RecipeValues, algorithm: str) -> set[str]:
    asked = Recipe.from_values(recipe)
    return set(asked.to_values()) - set(asked.changed({"algorithm": algorithm}).to_values()) - {"merge"}


def _remember(change: Change) -> None:
    before = change.before["recipe"]
    others = [e for e in change.earlier if any(e.get(f) != before.get(f) for f in ("algorithm", "only"))]
    change.earlier = [*others, before]


def carry_clusters(change: Change) -> Work[None]:
    """A height and flips belong to one tree. A merge follows its clusters, as a name does."""
    recipe = change.recipe
    if change.data != change.before["data"] or change.alters("leave_out"):
        change.earlier = [_without(each, "merge") for each in change.earlier]
    held = {"height", "merge", *_ON_THE_TREE} & {*recipe, *change.display} - change.named
    if not held:
        return
    loss = "your merge of clusters"
    old = None
    try:
        old = yield from result_for(change.before["data"], _without(change.before["recipe"], "merge"))
        if "height" in held:
            change.recipe = _without(recipe, "height") | {"k": len(old.sizes)}
        new = yield from result_for(change.data, _without(change.recipe, "merge"))
    except CoveyError:
        if old and not change.lost:
            raise
        change.drop(*_ON_THE_TREE)
        return change.drop("merge", loss=loss)
    if (old.key, old.recipe.linkage) == (new.key, new.recipe.linkage):
        change.recipe = recipe
    else:
        change.drop(*_ON_THE_TREE)
    if "merge" in held:
        groups = Recipe(merge=change.recipe.pop("merge")).merged
        found = yield from _successors(change, old, new, {part for group in groups for part in group})
        kept = [[found[part] for part in group if part in found] for group in groups]
        if whole := [group for group in kept if len(group) > 1]:
            change.recipe["merge"] = parsers.merges(whole)
        if len(found) < sum(map(len, groups)):
            change.lost.append(f"part of {loss}" if whole else loss)


def _successors(change: Change, old: Result, new: Result, clusters: set[int]) -> Work[dict[int, int]]:
    """For those of `clusters` that are found again, their numbers now. All count from 1."""
    old_index = yield from index_clusters(old, (yield from cache_for(**change.before)))
    new_index = yield from index_clusters(new, (yield from cache_for(change.data, change.recipe)))
    anchors = [old_index.anchor(each) if each + 1 in clusters else None for each in range(len(old.sizes))]
    return {before + 1: now + 1 for now, before in new_index.match(anchors).items()}


def _without(recipe: RecipeValues, field: str) -> dict[str, object]:
    return {name: value for name, value in recipe.items() if name != field}
