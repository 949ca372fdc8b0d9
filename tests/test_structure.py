"""Rules of the layout that import-linter cannot see."""

import ast
from collections import Counter
from functools import cache

import pytest

from tests.helpers import ROOT

pytestmark = pytest.mark.slow
PACKAGE = ROOT / "pipeline"


@cache
def nodes():
    trees = {path: ast.parse(path.read_bytes()) for path in PACKAGE.rglob("*.py")}
    return [(path, node) for path, tree in trees.items() for node in ast.walk(tree)]


def test_only_the_models_reach_into_a_least_squares_solution():
    folders = {
        path.parent
        for path, node in nodes()
        if isinstance(node, ast.Attribute) and node.attr == "solution"
    }
    assert folders == {PACKAGE / "analysis" / "models"}


def test_no_class_name_means_two_things():
    names = Counter(node.name for _, node in nodes() if isinstance(node, ast.ClassDef))
    assert [name for name, count in names.items() if count > 1] == []
