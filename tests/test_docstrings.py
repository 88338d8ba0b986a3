"""Every public function has a numpydoc docstring that names its parameters, with an example that runs."""

import doctest
import inspect
import re

import pytest

import covey

PUBLIC = [each for name in covey.__all__ if inspect.isfunction(each := getattr(covey, name))]


@pytest.mark.parametrize(
    "function", [*PUBLIC, covey.Result.to_frame, covey.Result.profile], ids=lambda each: each.__name__
)
def test_a_docstring_is_whole_and_its_example_runs(function, built_site, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text, signature = inspect.getdoc(function), inspect.signature(function)
    sections = dict(re.findall(r"^([A-Z][\w ]+)\n-+\n(.*?)(?=^[A-Z][\w ]+\n-+\n|\Z)", text, re.M | re.S))
    named = re.findall(r"^\**(\w+)", sections["Parameters"], re.M)
    assert named == [name for name in signature.parameters if name != "self"]
    assert ("Returns" in sections) == (signature.return_annotation is not None)
    example = doctest.DocTestParser().get_doctest(
        sections["Examples"], dict(vars(covey)), "Examples", None, 0
    )
    outcome = doctest.DocTestRunner(verbose=False).run(example)
    assert outcome.attempted and not outcome.failed
