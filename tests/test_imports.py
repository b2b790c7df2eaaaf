"""The import rules that import-linter cannot state. Its own are in pyproject.toml."""

import sys
from graphlib import TopologicalSorter
from importlib import import_module

import grimp
import pytest

from skillguard.core.finding import Rule
from skillguard.engine.registry import all_rules
from skillguard.features import FEATURES
from tests.support import PROJECT


@pytest.fixture(scope="module")
def graph():
    return grimp.build_graph(
        "skillguard",
        include_external_packages=True,
        exclude_type_checking_imports=True,
        cache_dir=None,
    )


def test_no_modules_import_each_other_even_inside_functions(graph):
    imports = {name: graph.find_modules_directly_imported_by(name) for name in graph.modules}
    assert len(list(TopologicalSorter(imports).static_order())) == len(graph.modules)


def test_the_core_needs_only_the_standard_library(graph):
    needed = graph.find_upstream_modules("skillguard.core", as_package=True)
    assert needed <= sys.stdlib_module_names


def test_every_folder_of_features_is_listed():
    folders = (PROJECT / "skillguard" / "features").glob("*/__init__.py")
    assert sorted(FEATURES) == sorted(path.parent.name for path in folders)


def test_a_manifest_leads_to_every_rule():
    files = (path.relative_to(PROJECT) for path in PROJECT.glob("skillguard/**/*.py"))
    defined = {
        value
        for name in (
            ".".join(path.with_suffix("").parts).removesuffix(".__init__") for path in files
        )
        for value in vars(import_module(name)).values()
        if isinstance(value, Rule)
    }
    assert sorted(rule.id for rule in defined) == list(all_rules())
