"""Every Python process of a check imports this, Python 2 too. It then makes way for the one that it hides."""
import os
import sys

if sys.version_info >= (3, 6) and os.environ.get("ANDON_TESTS"):
    import andon_tests  # noqa: F401

sys.path[:] = [folder for folder in sys.path if folder != os.path.dirname(__file__)]
own = sys.modules.pop("sitecustomize")
try:
    import sitecustomize  # noqa: F401
except ImportError as error:
    if "sitecustomize" not in str(error):
        raise
finally:
    sys.modules.setdefault("sitecustomize", own)
