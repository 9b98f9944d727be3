"""Which tests are wanted. See `HookRequest`."""
import json
import os

from .environment import FOLDER

with open(FOLDER + "/pytest/request.json", encoding="utf-8") as stream:
    REQUEST = json.load(stream)

ONLY = REQUEST.get("only")
NAMES_BY_FILE = {}
for test in ONLY["tests"] if ONLY else []:
    NAMES_BY_FILE.setdefault(test.get("file"), set()).add(test["name"])


def file_of(path):
    """From the root of the repository, if it lies there."""
    root = REQUEST["root"] + "/"
    path = os.path.abspath(str(path))
    return path[len(root) :] if path.startswith(root) else None


def exact_names(file):
    return NAMES_BY_FILE.get(file, set())


def is_searched(file):
    return file in ONLY["files"] or bool(ONLY["names"] and not ONLY["files"])


def wants_file(file):
    return not ONLY or file in NAMES_BY_FILE or is_searched(file)


def wants_test(file, name):
    if not ONLY or name in exact_names(file):
        return True
    # A name that the report has shortened matches nothing.
    if len(name) > 500 and any("…" in exact for exact in exact_names(file)):
        return True
    return is_searched(file) and (not ONLY["names"] or any(part in name for part in ONLY["names"]))
