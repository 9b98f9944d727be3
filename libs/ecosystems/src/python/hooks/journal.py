"""Appends results as they happen, so that a crash keeps what ran. See `JournalEntry`."""
import json
import os
import time

from .request import REQUEST

TEXT_CHARACTERS = 2400


def bounded(value):
    if isinstance(value, str) and len(value) > 2 * TEXT_CHARACTERS:
        return value[:TEXT_CHARACTERS] + "…" + value[-TEXT_CHARACTERS:]
    return value


class Journal:
    def __init__(self, runner):
        # Tests replace these, and the file system too.
        self.encode = json.JSONEncoder(ensure_ascii=False).encode
        self.getpid = os.getpid
        self.pid = os.getpid()
        self.stream = open("%s/%020d-%d" % (REQUEST["output"], time.monotonic() * 1e9, self.pid), "ab", buffering=0)
        self.write("start", runner=runner)

    def write(self, event, **fields):
        # A test's fork may run on into the runner.
        if self.getpid() == self.pid and not self.stream.closed:
            entry = dict({key: bounded(value) for key, value in fields.items()}, event=event)
            self.stream.write((self.encode(entry) + "\n").encode("utf-8", "replace"))

    def end(self, is_partial):
        self.write("end", isPartial=bool(is_partial))
        self.stream.close()
