"""The machine's faults are told apart from the student's, and cannot be claimed falsely."""

import shutil
from types import SimpleNamespace

import pytest
from msgspec.structs import replace

from tests.sandbox.helpers import program, task, value_of

ABSENT = "the library `absent` is not installed"
# As the kernel answers when a disk fills, and as NumPy then words it.
NO_ROOM = ["OSError(28, 'No space left')", "OSError('800 requested and 12 written')"]


@pytest.mark.parametrize(
    "source",
    [
        "from absent.linear_model import fit\nx = fit()",
        "from absent import *\nx = fit()",
        "from absent import bar\nx = 0\nfor _ in bar(range(6)):\n    x += 1",
        "import absent\ny = absent.fit()\nx = 1\nx = y",
        "try:\n    import absent\nexcept ImportError:\n    x = 1\n    raise RuntimeError('get it')",
        "import mine\nx = mine.x",
    ],
)
def test_what_needs_a_missing_library_is_not_the_students_fault(box, source):
    source += "\ndef f(v): return x\nfree = 1"
    outcome = box.run(program(source, {"mine.py": b"import absent"}), ["x", "free"], [task()])
    assert outcome.names["x"].cause == outcome.returns[0].values[0].cause == ABSENT
    assert outcome.names["free"] == 1 and [note.cause for note in outcome.notes] == [ABSENT]


def test_a_function_that_needs_a_missing_library(box):
    source = "import absent\n@absent.jit\ndef f(v): pass\ndef g(v):\n    import absent"
    decorated, importing = box.run(program(source), [], [task(), task("g")]).returns
    assert decorated.stopped.cause == importing.values[0].cause == ABSENT


@pytest.mark.parametrize(
    "statement",
    [
        "raise ModuleNotFoundError(\"No module named 'absent'\", name='absent')",
        "import numpy.linalgg",
        "from numpy import linalgg",
        "import grader.solver",
        "__import__('a case, [1, 2]')",
        "sys.modules['scipy'] = None; import scipy",
        "sys.path.clear(); import scipy",
        *(f"raise {error}" for error in NO_ROOM),
        'raise RuntimeError("can\'t start new thread")',
    ],
)
def test_a_machines_fault_cannot_be_claimed(box, statement):
    [returns] = box.run(program(f"import sys\ndef f(v):\n    {statement}"), [], [task()]).returns
    assert [fault.cause for fault in returns.values] == [None, None]


@pytest.mark.parametrize("error", NO_ROOM)
def test_a_full_disk_is_the_machines_fault(box, monkeypatch, error):
    monkeypatch.setattr(shutil, "disk_usage", lambda path: SimpleNamespace(free=4096))
    source = f"def save(): raise {error}\ny = save()\nx = y"
    assert value_of(box, source).cause == "the temporary folder is full"
    assert value_of(box, "x = 1 / 0").cause is None


def test_a_list_of_libraries_makes_any_other_the_students_error(box):
    source = """
        import absent as listed
        import other as unlisted
        import sympy as installed
        import math, mine, numpy.fft, scipy.linalg
        try:
            import pandas
        except ImportError:
            fine = scipy.linalg.norm([3, 4])
    """
    listing = replace(program(source, {"mine.py": b""}), libraries=["absent", "scipy"])
    for _ in range(2):  # the second run finds SymPy loaded
        names = box.run(listing, ["listed", "unlisted", "installed", "fine"], []).names
        assert (names["listed"].cause, names["fine"]) == (ABSENT, 5)
        assert names["unlisted"].cause is names["installed"].cause is None
        assert names["installed"].message == (
            "Line 3 imports `sympy`, but only these are allowed: the standard library, numpy, "
            "absent, scipy."
        )
