"""Waits for a test runner to be imported, so that other Python programs pay next to nothing."""
import os
import sys

# Its neighbours become its submodules, and need no place on sys.path.
__path__ = [os.path.dirname(__file__)]

WATCHED = {
    "_pytest.config": ("for_pytest", "watch"),
    "unittest": ("for_unittest", "watch"),
    "django.core.management": ("for_unittest", "watch_management"),
    "django.test.runner": ("for_unittest", "watch_django"),
    "tox": ("environment", "pass_to_children"),
}


class Loader:
    def __init__(self, loader):
        self.loader = loader

    def __getattr__(self, name):
        return getattr(self.loader, name)

    def exec_module(self, module):
        module.__loader__ = module.__spec__.loader = self.loader
        self.loader.exec_module(module)
        hook, function = WATCHED[module.__spec__.name]
        getattr(__import__(__name__ + "." + hook, fromlist=[function]), function)(module)


class Finder:
    def find_spec(self, name, path=None, target=None):
        if name not in WATCHED:
            return None
        for finder in sys.meta_path[sys.meta_path.index(self) + 1 :]:
            spec = finder.find_spec(name, path, target) if hasattr(finder, "find_spec") else None
            if spec is not None:
                if hasattr(spec.loader, "exec_module"):
                    spec.loader = Loader(spec.loader)
                return spec
        return None


sys.meta_path.insert(0, Finder())
