"""The judge for the page: Python as WebAssembly, saved just after it has loaded all it needs."""

from grader.sandbox.images import page_runtime

_STARTUP = "from grader.classpage.inside import answer, warm_up\nwarm_up()"


def runtime() -> tuple[str, dict[str, bytes]]:
    """Its script and its files. The first call fetches it, and raises UserError if it cannot."""
    return page_runtime(_STARTUP)
