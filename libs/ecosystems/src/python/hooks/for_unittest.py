"""Listens to the result of unittest's text runner, which Django's runner uses too, also with --parallel."""
import functools
import os
import re
import sys
import traceback

from .environment import ask_again, is_asking, stop_asking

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
    from .request import file_of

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
        from .request import file_of

        return {"file": test._dt_test.filename and file_of(test._dt_test.filename), "name": test.id()}, False
    if case.__module__ == "unittest.case" or not hasattr(test, "_testMethodName"):
        return {"name": test.id()}, False
    return case_place(case, test._testMethodName), False


class Session:
    def __init__(self, runner):
        from .journal import Journal
        from .request import ONLY

        self.journal = Journal(runner)
        self.is_narrowed = bool(ONLY)
        self.is_running = self.has_run = self.is_partial = False
        # The tests were run, but not by the text runner.
        self.is_foreign = False
        self.outcome = None

    def listen(self, result):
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
            message = result._exc_info_to_string(detail, test) if isinstance(detail, tuple) else detail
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
        return result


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
            return original(self, *arguments, **options)
        except BaseException as error:
            if not own.has_run and not own.is_foreign:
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


def watch(unittest):
    run = unittest.TextTestRunner.run
    get_names = unittest.TestLoader.getTestCaseNames

    @functools.wraps(run)
    def recorded_run(self, test):
        own = session
        if not own or own.is_running:
            return run(self, test)
        make_result = self._makeResult
        self._makeResult = lambda: own.listen(make_result())
        own.is_running, own.has_run, own.is_foreign = True, False, False
        try:
            result = run(self, test)
        finally:
            own.is_running = False
            del self._makeResult
        own.has_run = True
        own.is_partial = own.is_partial or result.shouldStop
        return result

    @functools.wraps(get_names)
    def wanted_names(self, testCaseClass):
        names = get_names(self, testCaseClass)
        if not session or session.is_running or not session.is_narrowed:
            return names
        from .request import wants_test

        return [name for name in names if wants_test(**case_place(testCaseClass, name))]

    start_test = unittest.TestResult.startTest

    @functools.wraps(start_test)
    def noticed_start(self, test):
        if session and not session.is_running and not session.has_run:
            session.is_foreign = True
        start_test(self, test)

    unittest.TestResult.startTest = noticed_start
    unittest.TextTestRunner.run = recorded_run
    unittest.TestLoader.getTestCaseNames = wanted_names
    in_session(unittest.TextTestRunner, "run", "unittest")
    in_session(unittest.TestProgram, "__init__", "unittest")


def make_way():
    """For pytest, where a Django project's runner starts it."""
    if session and not session.is_running:
        session.is_foreign = True
        ask_again()


def watch_django(module):
    in_session(module.DiscoverRunner, "run_tests", "django")


def watch_management(module):
    in_session(module.ManagementUtility, "execute", "django", lambda utility: utility.argv[1:2] == ["test"])
