"""Listens to the result that unittest's tests report to, as they do under Django's runner, also with --parallel."""
import functools
import os
import re
import sys
import traceback

from .environment import ask_again, is_asking, stop_asking
from .journal import Journal
from .request import ONLY, file_of, wants_file, wants_test

# unittest and pytest leave such a module out of tracebacks.
__unittest = True

NO_TESTS_RAN = 5
OUTCOMES = {
    "addSuccess": "passed",
    "addFailure": "failed",
    "addError": "failed",
    "addUnexpectedSuccess": "failed",
    "addSkip": "skipped",
    "addExpectedFailure": "skipped",
}

# From before the tests are imported until they have run.
session = None


def module_file(name):
    path = getattr(sys.modules.get(name), "__file__", None)
    if path:
        return file_of(path)
    # A module that could not be imported.
    stems = [os.path.join(folder, *name.split(".")) for folder in sys.path]
    paths = [stem + end for stem in stems for end in (".py", "/__init__.py")]
    return next((file_of(path) for path in paths if os.path.isfile(path)), None)


def case_place(case, method):
    file = module_file(case.__module__)
    return {"file": file, "name": ".".join(([] if file else [case.__module__]) + [case.__qualname__, method])}


def place_of(test):
    """Also says whether this stands for a module or a class that gave no verdict."""
    case = type(test)
    if case.__module__ == "unittest.loader":
        return {"file": module_file(test._testMethodName), "name": test._testMethodName}, True
    if case.__name__ == "_ErrorHolder":
        found = re.search(r"\((.*)\)", test.id())
        name = found.group(1) if found else ""
        return {"file": module_file(name if name in sys.modules else name.rpartition(".")[0]), "name": test.id()}, True
    if hasattr(test, "_dt_test"):
        return {"file": test._dt_test.filename and file_of(test._dt_test.filename), "name": test.id()}, False
    if case.__module__ == "unittest.case" or not hasattr(test, "_testMethodName"):
        return {"file": None, "name": test.id()}, False
    return case_place(case, test._testMethodName), False


def is_wanted(test):
    place, is_suite = place_of(test)
    return (not place["file"] or wants_file(place["file"])) if is_suite else wants_test(**place)


class Session:
    def __init__(self, runner):
        self.journal = Journal(runner)
        self.is_narrowed = bool(ONLY)
        self.is_running = self.has_run = self.is_partial = False
        # Something else ran the tests, so this journal would wrongly say that there were none.
        self.is_foreign = False
        self.outcome = self.result = None

    def listen(self, result):
        if result is self.result:
            return
        self.result = result
        describe = sys.modules["unittest"].TestResult()._exc_info_to_string

        def after(method, listener):
            original = getattr(result, method, None)

            def both(*arguments, **options):
                value = original(*arguments, **options)
                listener(*arguments, *options.values())
                return value

            if original:
                setattr(result, method, both)

        def record(status, test, detail=None):
            test = test.test_case if type(test).__name__ == "_SubTest" else test
            message = describe(detail, test) if isinstance(detail, tuple) else detail
            if status == "failed" and message is None:
                message = "It passed, and was expected to fail."
            place, is_suite = place_of(test)
            if is_suite and status == "failed":
                self.journal.write("broken", message=message, **place)
            elif is_suite and status == "skipped":
                self.journal.write(status, message=str(message), **place)
            elif not is_suite and (self.outcome is None or self.outcome[0] != "failed"):
                self.outcome = status, dict(place, message=None if message is None else str(message))

        def stop(_test):
            if self.outcome:
                self.journal.write(self.outcome[0], **self.outcome[1])
            self.outcome = None

        for method, status in OUTCOMES.items():
            after(method, functools.partial(record, status))
        after("addSubTest", lambda test, _subtest, error: error and record("failed", test, error))
        after("startTest", lambda test: self.journal.write("enter", **place_of(test)[0]))
        after("stopTest", stop)
        if self.is_narrowed:
            result.stop = lambda: None


def in_session(owner, method, runner, applies=lambda _self: True):
    """The outermost of these methods keeps the journal, so an exit while the tests are imported is seen."""
    original = getattr(owner, method)

    @functools.wraps(original)
    def wrapper(self, *arguments, **options):
        global session
        if session or not is_asking() or not applies(self):
            return original(self, *arguments, **options)
        own = session = Session(runner)
        stop_asking()
        try:
            value = original(self, *arguments, **options)
            own.is_foreign = not own.has_run
            return value
        except BaseException as error:
            if not own.has_run:
                own.journal.write("broken", message=traceback.format_exc())
                own.is_partial = True
            elif own.is_narrowed and isinstance(error, SystemExit) and error.code == NO_TESTS_RAN:
                raise SystemExit(0)
            raise
        finally:
            own.journal.end(own.is_partial)
            if own.is_foreign:
                os.remove(own.journal.stream.name)
            session = None
            ask_again()

    setattr(owner, method, wrapper)


def record_calls(owner):
    """Every runner calls the outermost suite with its result."""
    call = owner.__call__

    @functools.wraps(call)
    def recorded(self, *arguments, **options):
        own, result = session, arguments[0] if arguments else options.get("result")
        if not own or own.is_running or own.is_foreign or result is None:
            return call(self, *arguments, **options)
        own.listen(result)
        own.is_running, own.has_run = True, False
        try:
            value = call(self, *arguments, **options)
        finally:
            own.is_running = False
        own.has_run = True
        own.is_partial = own.is_partial or result.shouldStop
        return value

    owner.__call__ = recorded


def watch(unittest):
    add_test = unittest.BaseTestSuite.addTest

    @functools.wraps(add_test)
    def add_wanted(self, test):
        is_loading = session and not session.is_running and not session.is_foreign
        if is_loading and session.is_narrowed and isinstance(test, unittest.TestCase):
            if not is_wanted(test):
                return
        add_test(self, test)

    unittest.BaseTestSuite.addTest = add_wanted
    record_calls(unittest.BaseTestSuite)
    record_calls(unittest.TestCase)
    in_session(unittest.TextTestRunner, "run", "unittest")
    in_session(unittest.TestProgram, "__init__", "unittest")


def make_way():
    """For pytest, where a Django project's runner starts it."""
    if session and not session.is_running and not session.has_run:
        session.is_foreign = True
        ask_again()


def watch_django(module):
    in_session(module.DiscoverRunner, "run_tests", "django")


def watch_management(module):
    in_session(module.ManagementUtility, "execute", "django", lambda utility: utility.argv[1:2] == ["test"])
