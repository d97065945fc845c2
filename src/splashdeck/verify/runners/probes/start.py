"""Every Python of a check runs this first, as `sitecustomize`. It attaches a probe to a runner that gets imported.

`PYTEST_PLUGINS` would not do: where a check resets the import path, pytest would fail for want of the plugin.
This file alone must also be valid in Python 2.
"""

import os
import sys

PACKAGE = "_splashdeck"
PROBES = {"_pytest.config": "for_pytest", "unittest.case": "assertions", "unittest.main": "for_unittest"}


class Finder:
    def find_spec(self, name, path=None, target=None):  # type: ignore[no-untyped-def]
        if name not in PROBES and not name.startswith(PACKAGE + "."):
            return None
        others = (finder for finder in sys.meta_path if not isinstance(finder, Finder) and hasattr(finder, "find_spec"))
        spec = next(filter(None, (finder.find_spec(name, path, target) for finder in others)), None)
        if spec is None or type(spec.loader).__name__ != "SourceFileLoader":
            return spec
        loader = spec.loader
        load = loader.exec_module  # type: ignore[union-attr]

        def load_and_attach(module):  # type: ignore[no-untyped-def]
            load(module)
            __import__(PACKAGE + "." + PROBES[name], fromlist=["attach"]).attach(module)

        def load_unmeasured(module):  # type: ignore[no-untyped-def]
            """Code with no real file name does not count towards a project's coverage."""
            source = loader.get_source(name)  # type: ignore[union-attr]
            exec(compile(source, "<" + name + ">", "exec"), vars(module))

        loader.exec_module = load_and_attach if name in PROBES else load_unmeasured  # type: ignore[union-attr, method-assign]
        return spec


def start():  # type: () -> None
    here = os.path.dirname(os.path.abspath(__file__))
    if sys.version_info >= (3, 7):  # noqa: UP036
        __import__(PACKAGE)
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
