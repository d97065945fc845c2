"""What is said of work that may need a package which the checks lack."""

from splashdeck.model.preparation import PROJECT_FILE

USE_SETUP = f"name the command that installs them as `setup` in {PROJECT_FILE}"
UNRESOLVED = "a dependency may not be installed where it ran"
"""A scan's doubt."""
NOT_INSTALLED = "checks use the dependencies that you have installed"
WAY_ON = (
    "Read the diff first, since an agent may name a wrong package. "
    f"Then install the new ones in your own checkout, or {USE_SETUP}, and verify again."
)
TO_THE_AGENT = (
    "Nothing that you install reaches the checks: only the user can install a dependency for them. "
    "If the work needs the new one, do not copy it in or stand in for it. Change nothing, and say which it is."
)
