"""Adds a plugin to pytest. Under xdist, the workers narrow the run and the controller keeps the journal."""
import os
import traceback

from .environment import ask_again, is_asking, stop_asking
from .for_unittest import make_way
from .journal import Journal
from .request import ONLY, exact_names, file_of, wants_file, wants_test

NO_TESTS_COLLECTED = 5


def watch(module):
    get_config = module.get_config

    def with_plugins(*arguments, **options):
        config = get_config(*arguments, **options)
        make_way()
        if is_asking():
            register(config)
        return config

    module.get_config = with_plugins


def register(config):
    plugins = [Recorder(config)] if "PYTEST_XDIST_WORKER" not in os.environ else []
    for plugin in plugins + [Shield(config)] + ([Narrower(config)] if ONLY else []):
        config.pluginmanager.register(plugin, "andon-" + type(plugin).__name__.lower())


def hook(**options):
    """As `pytest.hookimpl`, which cannot be imported while pytest is."""
    import pluggy

    return pluggy.HookimplMarker("pytest")(**options)


def place_of(config, nodeid):
    path, _, name = nodeid.partition("::")
    root = getattr(config, "rootpath", None) or config.rootdir
    return {"file": file_of(os.path.join(str(root), path)) if path else None, "name": name or None}


def message_of(report):
    if hasattr(report, "wasxfail"):
        return "Expected to fail. " + report.wasxfail
    if isinstance(report.longrepr, tuple):
        return str(report.longrepr[-1])
    crash = getattr(report.longrepr, "reprcrash", None)
    return (crash.message + "\n\n" if crash else "") + report.longreprtext


class Shield:
    """Hides the request from the tests. The controller runs none, and may have to replace a worker."""

    def __init__(self, config):
        self.config = config

    @hook(hookwrapper=True)
    def pytest_collection(self):
        if not self.config.pluginmanager.has_plugin("dsession"):
            stop_asking()
            self.config.add_cleanup(ask_again)
        yield


class Recorder:
    def __init__(self, config):
        self.config = config
        self.journal = None
        self.outcomes = {}
        self.finished = 0
        self.is_partial = False

    def broken(self, message, **place):
        self.journal.write("broken", message=message, **place)

    @hook(hookwrapper=True)
    def pytest_load_initial_conftests(self):
        self.journal = Journal("pytest")
        self.config.add_cleanup(lambda: self.journal.end(self.is_partial))
        failure = (yield).excinfo
        if failure:
            path = getattr(failure[1], "path", None)
            self.broken("".join(traceback.format_exception(*failure)), file=path and file_of(path))
            self.journal.end(True)

    def pytest_sessionstart(self):
        self.is_partial = True

    def pytest_collectstart(self, collector):
        self.journal.write("enter", file=place_of(self.config, collector.nodeid)["file"])

    def pytest_collectreport(self, report):
        place = place_of(self.config, report.nodeid)
        if report.failed:
            self.broken(message_of(report), **place)
        elif report.skipped:
            self.journal.write("skipped", name=report.nodeid, file=place["file"], message=message_of(report))

    def pytest_runtest_logstart(self, nodeid):
        self.journal.write("enter", **place_of(self.config, nodeid))

    def pytest_runtest_logreport(self, report):
        """A test has a report for each phase and each subtest. The first failure among them stands."""
        status, message = self.outcomes.pop(report.nodeid, (None, None))
        is_subtest = hasattr(report, "context")
        if report.outcome == "rerun":
            return
        if status != "failed" and (report.failed or (report.skipped and not is_subtest)):
            status, message = report.outcome, message_of(report)
        elif status is None and report.when == "call" and not is_subtest:
            status = "passed"
        if report.when in ("setup", "call"):
            self.outcomes[report.nodeid] = status, message
        elif status:
            self.finished += 1
            place = place_of(self.config, report.nodeid)
            self.journal.write(status, name=place["name"] or report.nodeid, file=place["file"], message=message)

    def pytest_internalerror(self, excrepr):
        self.broken(str(excrepr))

    def pytest_keyboard_interrupt(self, excinfo):
        # The errors of collection, and the failure that ends a run under --maxfail, are known already.
        if excinfo.typename != "Interrupted":
            self.broken("pytest was stopped: " + excinfo.exconly())

    @hook(optionalhook=True)
    def pytest_testnodedown(self, node, error):
        if error and not getattr(node, "has_collected_for_andon", False):
            self.broken("A worker ended while it collected the tests: " + str(error))

    @hook(optionalhook=True)
    def pytest_xdist_node_collection_finished(self, node):
        node.has_collected_for_andon = True

    def pytest_sessionfinish(self, session, exitstatus):
        is_short = self.finished < session.testscollected and not self.config.option.collectonly
        self.is_partial = is_short or exitstatus not in (0, 1, NO_TESTS_COLLECTED)


class Narrower:
    def __init__(self, config):
        self.config = config

    def pytest_configure(self, config):
        config.option.continue_on_collection_errors = True
        config.option.maxfail = 0
        coverage = config.pluginmanager.get_plugin("_cov")
        if coverage:
            coverage.options.cov_fail_under = 0

    @hook(tryfirst=True)
    def pytest_make_collect_report(self, collector):
        """Leaves other files unimported, unless the command names a test in one, which pytest would then miss."""
        import pytest
        from _pytest.reports import CollectReport

        is_file = isinstance(collector, pytest.File) and not isinstance(collector, pytest.Package)
        if not is_file or any("::" in str(argument) for argument in self.config.args):
            return None
        if wants_file(place_of(self.config, collector.nodeid)["file"]):
            return None
        return CollectReport(collector.nodeid, "passed", None, [])

    @hook(hookwrapper=True)
    def pytest_collection_modifyitems(self, items):
        yield
        places = [place_of(self.config, item.nodeid) for item in items]
        places = [(place["file"], place["name"] or item.nodeid) for place, item in zip(places, items)]
        # A parameter may be named anew in each run. Then all of that function's cases run.
        asked = {(file, name) for file in {file for file, _ in places} for name in exact_names(file)}
        renamed = {(file, name.partition("[")[0]) for file, name in asked - set(places)}
        wanted = [wants_test(file, name) or (file, name.partition("[")[0]) in renamed for file, name in places]
        self.config.hook.pytest_deselected(items=[item for item, keep in zip(items, wanted) if not keep])
        items[:] = [item for item, keep in zip(items, wanted) if keep]

    @hook(trylast=True)
    def pytest_sessionfinish(self, session):
        if session.exitstatus == NO_TESTS_COLLECTED:
            session.exitstatus = 0
