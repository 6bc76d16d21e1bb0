"""Every example in a docstring, a page of the manual or examples/ runs."""

import doctest
import inspect
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import prpy

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def run_examples(text, name, scope):
    test = doctest.DocTestParser().get_doctest(text, scope, name, name, 0)
    runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE)
    result = runner.run(test, clear_globs=False)
    scope.update(test.globs)
    assert not result.failed
    return result.attempted


@pytest.mark.parametrize("name", sorted(set(prpy.__all__) - {"PrpyError"}))
def test_docstring_has_an_example_that_holds(name):
    scope = {name: getattr(prpy, name) for name in prpy.__all__} | {"np": np}
    assert run_examples(inspect.getdoc(getattr(prpy, name)), name, scope)


@pytest.mark.parametrize("name", sorted(set(prpy.__all__) - {"PrpyError"}))
def test_docstring_points_to_other_public_names(name):
    section = re.search(r"See Also\n-+\n((?:.+\n)+)", inspect.getdoc(getattr(prpy, name)))[1]
    listed = ", ".join(line.split(" : ")[0] for line in section.splitlines() if line[0] != " ")
    assert set(listed.split(", ")) <= set(prpy.__all__) - {name}


@pytest.mark.parametrize("name", [n for n in prpy.__all__ if prpy.ismapping(getattr(prpy, n))])
def test_docstring_names_every_parameter(name):
    routine = getattr(prpy, name)
    for parameter in routine.signature.all:
        assert re.search(rf"\b{parameter}\b", routine.__doc__), parameter


@pytest.mark.parametrize(
    "page", [p for p in PAGES if "```py" in p.read_text()], ids=lambda p: p.name
)
def test_page(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    module = type(sys)("page")  # importable, so that what a page defines can be pickled
    monkeypatch.setitem(sys.modules, "page", module)
    for code, name in re.findall(r"```matlab\n(% (\w+\.m)\n.*?)```", page.read_text(), re.DOTALL):
        (tmp_path / name).write_text(code)
    for language, code in re.findall(r"```(python|pycon)\n(.*?)```", page.read_text(), re.DOTALL):
        if language == "python":
            exec(code, vars(module))
        else:
            assert run_examples(code, page.name, vars(module))


@pytest.mark.parametrize(
    "page", [*PAGES, *ROOT.glob("benchmarks/*.md")], ids=lambda p: str(p.relative_to(ROOT))
)
def test_the_paths_that_a_page_names_exist(page):
    pattern = r"(?:`|\]\((?:\.\./)*)((?:prpy|tests|benchmarks|\.ci)/[\w./*-]*)[`):#]"
    paths = re.findall(pattern, page.read_text(encoding="utf-8"))
    assert [path for path in paths if not any(ROOT.glob(path.rstrip("/")))] == []


def test_demo_prints_the_errors_and_saves_the_figures(tmp_path):
    command = [sys.executable, "-m", "prpy", "demo", "--output", tmp_path / "new"]
    printed = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True).stdout
    assert float(re.search(r"clustc from 20 .*: (\S+)", printed)[1]) < 0.03
    assert float(re.search(r"seeking, nested.* error (\S+)", printed)[1]) < 0.135
    for name in ("prpy_clustc.png", "prpy_clustcerr.png"):
        assert (tmp_path / "new" / name).read_bytes().startswith(b"\x89PNG")


def test_demo_says_when_it_cannot_save(tmp_path):
    from prpy.workbench.cli import main

    (tmp_path / "file").touch()
    with pytest.raises(SystemExit, match="Choose another folder with --output"):
        main(["demo", "--output", str(tmp_path / "file")])
