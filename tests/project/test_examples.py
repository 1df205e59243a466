"""The examples in the docs and in the docstrings."""

import doctest
import inspect
import re
from importlib import import_module
from pathlib import Path

import pytest

import navcore
from navcore.samples import STUDY

ROOT = Path(__file__).parents[2]
WITH_EXAMPLES = sorted(
    ".".join(file.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")
    for file in (ROOT / "navcore").rglob("*.py")
    if ">>> " in file.read_text("utf-8")
)


@pytest.fixture
def in_a_checkout(tmp_path, monkeypatch):
    (tmp_path / "sample_data").symlink_to(ROOT / "sample_data")
    monkeypatch.chdir(tmp_path)


def test_the_python_in_the_docs_runs(in_a_checkout):
    page, names = (ROOT / "docs" / "python-api.md").read_text("utf-8"), {}
    for block in re.findall(r"```python\n(.*?)```", page, re.DOTALL):
        exec(block, names)
    assert Path("report.html").exists()


@pytest.mark.parametrize("module", WITH_EXAMPLES)
def test_the_examples_in_docstrings_hold(module, shop, in_a_checkout):
    names = {"navcore": navcore, "shop": shop, "study": navcore.load(STUDY.path)}
    failed, tried = doctest.testmod(import_module(module), extraglobs=names)
    assert (failed, tried > 0) == (0, True)


@pytest.mark.parametrize("name", [name for name in navcore.__all__ if name.islower()])
def test_a_public_function_documents_each_parameter_and_has_an_example(name):
    function = getattr(navcore, name)
    described = re.findall(r"(?m)^    (\w+): ", inspect.getdoc(function))
    assert described == list(inspect.signature(function).parameters)
    assert ">>> " in function.__doc__
