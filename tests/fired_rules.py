"""A pytest plugin that fails a whole run in which some rule never fired."""

import pytest

from skillguard.core.finding import Rule


class FiredRules:
    """Counts findings made in the tests' own processes, which is where `Repo.run` runs."""

    def __init__(self):
        self.fired = set()
        self.is_whole = True
        self.silent = []

    @pytest.hookimpl(wrapper=True)
    def pytest_runtestloop(self):
        make = Rule.at

        def at(rule, *arguments, **options):
            self.fired.add(rule.id)
            return make(rule, *arguments, **options)

        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(Rule, "at", at)
            return (yield)

    def pytest_deselected(self):
        self.is_whole = False

    def pytest_runtest_logreport(self, report):
        # A rule whose example needs a client that is not installed had no chance to fire.
        if report.skipped and "::test_example[" in report.nodeid:
            self.fired.add(report.nodeid.partition("[")[2].rpartition("-")[0])

    @pytest.hookimpl(optionalhook=True)
    def pytest_testnodedown(self, node):
        fired, is_whole = getattr(node, "workeroutput", {}).get("fired_rules", ((), False))
        self.fired.update(fired)
        self.is_whole &= is_whole

    def pytest_sessionfinish(self, session, exitstatus):
        config = session.config
        if hasattr(config, "workeroutput"):
            config.workeroutput["fired_rules"] = (sorted(self.fired), self.is_whole)
        elif exitstatus == pytest.ExitCode.OK and self.is_whole and _asks_for_all(config):
            from skillguard.engine.registry import all_rules

            self.silent = sorted(all_rules().keys() - self.fired)
            if self.silent:
                session.exitstatus = pytest.ExitCode.TESTS_FAILED

    def pytest_terminal_summary(self, terminalreporter):
        if self.silent:
            terminalreporter.line(f"No test fires: {', '.join(self.silent)}", red=True)


def _asks_for_all(config):
    narrowing = ("collectonly", "setuponly", "ignore", "ignore_glob", "lf", "stepwise")
    return config.args_source is config.ArgsSource.TESTPATHS and not any(
        config.getoption(name, None) for name in narrowing
    )
