"""The variable by which a check asks for results."""
import os

ASKING = "ANDON_TESTS"
FOLDER = os.environ.get(ASKING)


def is_asking():
    return bool(FOLDER and os.environ.get(ASKING))


def stop_asking():
    """A runner that a test starts is left alone."""
    os.environ.pop(ASKING, None)


def ask_again():
    os.environ[ASKING] = FOLDER


def pass_to_children(_tox):
    """tox gives its commands only the variables that its settings list."""
    import subprocess

    start = subprocess.Popen.__init__

    def __init__(self, *arguments, **options):
        if is_asking() and options.get("env") is not None:
            options["env"] = {**options["env"], ASKING: FOLDER}
        start(self, *arguments, **options)

    subprocess.Popen.__init__ = __init__
