"""Runs the examples of README.md and docs/, a page at a time, in a folder that holds the samples.

python   runs, in one namespace a page.
pycon    is a doctest, in that namespace.
sh       runs each `covey` line, but only parses `covey serve`. Of `python PATH`, the path must exist.
console  is `$ covey ...` and what it prints, where `...` stands for anything.
"""

import doctest
import re
import shlex
import shutil
from pathlib import Path
from textwrap import dedent

import pytest
from click.testing import CliRunner

import reference
from covey.cli.main import main

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
BLOCK = re.compile(r"^ *```(\w*)\n(.*?)^ *```$", re.MULTILINE | re.DOTALL)
LOOSELY = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def run_python(code, where, namespace):
    exec(compile(code, where, "exec"), namespace)


def run_session(code, where, namespace):
    session, report = doctest.DocTestParser().get_doctest(code, {}, where, where, 0), []
    session.globs = namespace
    outcome = doctest.DocTestRunner(verbose=False, optionflags=LOOSELY).run(
        session, out=report.append, clear_globs=False
    )
    assert outcome.attempted and not outcome.failed, "".join(report)


def run_line(line, where):
    match shlex.split(line, comments=True):
        case ["covey", "serve", *arguments]:
            main.commands["serve"].make_context("serve", arguments)
        case ["covey", *arguments]:
            outcome = CliRunner().invoke(main, arguments, catch_exceptions=False)
            assert outcome.exit_code == 0, f"{where}: {line}\n{outcome.output}"
            return outcome.output
        case ["python", path, *_] if not path.startswith("-"):
            assert (ROOT / path).exists() or Path(path).exists(), f"{where}: there is no {path}"
    return ""


def run_shell(code, where, _):
    for line in code.replace("\\\n", " ").splitlines():
        run_line(line, where)


def run_console(code, where, _):
    for line, expected in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", code, re.MULTILINE):
        printed = run_line(line, where)
        assert doctest.OutputChecker().check_output(expected, printed, LOOSELY), f"{where}:\n{printed}"


RUNNERS = {"python": run_python, "pycon": run_session, "console": run_console}
RUNNERS |= {"py": run_python} | dict.fromkeys(["sh", "bash", "shell"], run_shell)


def examples(page):
    text = page.read_text("utf-8")
    return [
        (RUNNERS[block[1]], dedent(block[2]), f"{page.name}, line {len(text[: block.start(2)].splitlines())}")
        for block in BLOCK.finditer(text)
        if block[1] in RUNNERS
    ]


@pytest.mark.parametrize("page", list(filter(examples, PAGES)), ids=lambda page: str(page.relative_to(ROOT)))
def test_the_examples_of_a_page_run(page, built_site, tmp_path, monkeypatch):
    for sample in [*ROOT.glob("site/samples/*.csv"), *ROOT.glob("docs/examples/*.csv")]:
        shutil.copy(sample, tmp_path)
    monkeypatch.chdir(tmp_path)
    namespace = {"__name__": "__main__"}
    for run, code, where in examples(page):
        run(code, where, namespace)


def test_the_page_of_choices_is_current():
    assert reference.PAGE.read_text("utf-8") == reference.text(), "Run tests/reference.py"


def prose_of(page):
    return BLOCK.sub("", page.read_text("utf-8"))


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", prose_of(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def test_every_link_leads_to_a_file_and_a_heading():
    broken = []
    for page in [*PAGES, ROOT / "CHANGELOG.md"]:
        for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose_of(page)):
            target = page.parent / path if path else page
            if not target.exists() or (anchor and anchor not in anchors_of(target)):
                broken.append(f"{page.name}: {path}#{anchor}")
    assert broken == []


@pytest.mark.parametrize(
    "run, code",
    [
        (run_python, "assert 1 == 2"),
        (run_session, ">>> 1\n2\n"),
        (run_shell, "covey kmeans absent.csv"),
        (run_shell, "python absent.py"),
        (run_console, "$ covey --version\nsomething else\n"),
    ],
)
def test_a_wrong_example_would_be_caught(run, code):
    with pytest.raises(AssertionError):
        run(code, "here", {})
