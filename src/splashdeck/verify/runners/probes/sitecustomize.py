"""Every Python of a check runs this first. It attaches a probe to pytest or unittest, should either be imported.

`PYTEST_PLUGINS` would not do: where a check resets the import path, pytest would fail for want of the plugin.
This file alone must also be valid in Python 2.
"""

import os
import sys

PROBES = {"_pytest.config": "_splashdeck.for_pytest", "unittest.main": "_splashdeck.for_unittest"}


class Finder:
    def find_spec(self, name, path=None, target=None):  # type: ignore[no-untyped-def]
        if name not in PROBES:
            return None
        others = (finder for finder in sys.meta_path if not isinstance(finder, Finder) and hasattr(finder, "find_spec"))
        spec = next(filter(None, (finder.find_spec(name, path, target) for finder in others)), None)
        if spec and spec.loader and type(spec.loader).__name__ == "SourceFileLoader":
            load = spec.loader.exec_module

            def load_and_attach(module):  # type: ignore[no-untyped-def]
                load(module)
                __import__(PROBES[name], fromlist=["attach"]).attach(module)

            spec.loader.exec_module = load_and_attach  # type: ignore[method-assign]
        return spec


def start():  # type: () -> None
    here = os.path.dirname(os.path.abspath(__file__))
    if sys.version_info >= (3, 7):  # noqa: UP036
        __import__("_splashdeck")
        sys.meta_path.insert(0, Finder())
    sys.path[:] = [place for place in sys.path if os.path.abspath(place) != here]
    # The system or the project may have a file of this name too.
    own = sys.modules.pop(__name__)
    try:
        __import__(__name__)
    except ImportError as error:
        if getattr(error, "name", __name__) != __name__:
            raise
    finally:
        sys.modules.setdefault(__name__, own)


if __name__ == "sitecustomize":
    start()
