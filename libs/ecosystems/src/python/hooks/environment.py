"""The variables by which a check asks for results."""
import os

ASKING = "ANDON_TESTS"
HOOKS = os.path.dirname(__file__)
FOLDER = os.environ.get(ASKING)


def is_asking():
    return bool(FOLDER and os.environ.get(ASKING))


def with_hooks(env):
    paths = [path for path in env.get("PYTHONPATH", "").split(os.pathsep) if path not in ("", HOOKS)]
    return {ASKING: FOLDER, "PYTHONPATH": os.pathsep.join([HOOKS] + paths)}


def stop_asking():
    """A runner that a test starts is left alone."""
    os.environ.pop(ASKING, None)
    paths = [path for path in os.environ.pop("PYTHONPATH", "").split(os.pathsep) if path != HOOKS]
    if any(paths):
        os.environ["PYTHONPATH"] = os.pathsep.join(paths)


def ask_again():
    os.environ.update(with_hooks(os.environ))


def pass_to_children(_tox):
    """tox gives its commands only the variables that its settings list."""
    import subprocess

    start = subprocess.Popen.__init__

    def __init__(self, *arguments, **options):
        if is_asking() and options.get("env") is not None:
            options["env"] = {**options["env"], **with_hooks(options["env"])}
        start(self, *arguments, **options)

    subprocess.Popen.__init__ = __init__
