"""Generated from the manifests by scripts/generate.py."""

# ruff: noqa: I001
from skillguard.features.coverage.section import CoverageOfSkill
from skillguard.features.coverage.section import CoverageOfSuite
from skillguard.features.criteria.section import CriteriaOfSuite
from skillguard.features.errors.section import ErrorsOfSuite
from skillguard.features.evals.section import EvalsOfSuite
from skillguard.features.lint.section import LintOfSkill
from skillguard.features.loading.section import LoadingOfSkill
from skillguard.features.loading.section import LoadingOfSuite
from skillguard.features.outputs.section import OutputsOfSkill
from skillguard.features.plugins.section import PluginsOfSuite
from skillguard.features.servers.section import ServersOfSuite
from skillguard.features.tasks.section import TasksOfSkill
from skillguard.features.tools.section import ToolsOfSuite
from skillguard.features.triggers.section import TriggersOfSkill
from skillguard.features.triggers.section import TriggersOfSuite


class SkillSections(
    LintOfSkill,
    TasksOfSkill,
    LoadingOfSkill,
    TriggersOfSkill,
    OutputsOfSkill,
    CoverageOfSkill,
):
    pass


class FeatureSections(
    PluginsOfSuite,
    LoadingOfSuite,
    TriggersOfSuite,
    CoverageOfSuite,
    ToolsOfSuite,
    ErrorsOfSuite,
    ServersOfSuite,
    EvalsOfSuite,
    CriteriaOfSuite,
):
    pass
