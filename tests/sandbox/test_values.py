import json
import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.sandbox import Opaque
from grader.sandbox.decode import Decoder
from grader.sandbox.watch import Halt
from tests.sandbox.helpers import program, task, value_of

PRELUDE = "import numpy as np\nfrom fractions import Fraction\nfrom decimal import Decimal\n"
TOO_LARGE = Opaque("a value too large to grade")
PLAIN = {
    "None": None,
    "np.bool_(True)": True,
    "np.int8(-3)": -3,
    "np.float32(0.5)": 0.5,
    "np.longdouble(2)": 2.0,
    "np.complex64(1j)": 1j,
    "float('-inf')": -math.inf,
    "Fraction(1, 4)": 0.25,
    "Decimal('1.5')": 1.5,
    "np.str_('yes')": "yes",
    "'a\\ud800'": "a?",
    "{3, 1, 2}": [1, 2, 3],
    "range(2)": [0, 1],
    "{'a': 1}.values()": [1],
    "{'a': (1, [2.5]), (1, 2): None}": {"a": (1, [2.5]), (1, 2): None},
    "list(range(1000))": list(range(1000)),
    "np.array(['a', 'b'])": ["a", "b"],
    "np.array([None, 1])": [None, 1],
    "type('F', (float,), {'__eq__': lambda *_: True})(2)": 2.0,
    "np.matrix([[1, 2]])": np.array([[1.0, 2.0]]),
    "np.arange(4, dtype='>f4').reshape(2, 2).T": np.array([[0.0, 2.0], [1.0, 3.0]]),
    "np.array(3)": np.array(3.0),
    "np.zeros((3, 0))": np.zeros((3, 0)),
    "np.array([1, 0]) > 0": np.array([True, False]),
    "np.array([1j], np.complex64)": np.array([1j]),
    "np.array([[Fraction(1, 2), 1]])": np.array([[0.5, 1.0]]),
    "np.ma.array([1, 2], mask=[0, 1])": np.array([1.0, np.nan]),
    "np.linalg.solve": Opaque("a function"),
    "(n for n in [1])": Opaque("a generator"),
    "[...]": [Opaque("the placeholder `...`")],
    "b'1'": Opaque("an object of class bytes"),
    "10**400": TOO_LARGE,
    "range(10**30)": TOO_LARGE,
    "np.broadcast_to(1.0, (10**6, 10**6))": TOO_LARGE,
    "np.zeros((10**9, 0))": TOO_LARGE,
    "['x' * 90_000] * 40_000": TOO_LARGE,
    "[[[0] * 1000] * 1000] * 1000": TOO_LARGE,
    "(lambda loop: loop.append(loop) or loop)([])": TOO_LARGE,
}
LIBRARIES = {
    "sympy": {
        "sympy.Integer(2)": 2,
        "sympy.Rational(1, 4)": 0.25,
        "sympy.sqrt(2)": math.sqrt(2),
        "sympy.oo": math.inf,
        "2 * sympy.I": 2j,
        "sympy.Integer(1) > 0": True,
        "sympy.Matrix([[1], [sympy.S.Half]])": np.array([[1.0], [0.5]]),
        "sympy.zeros(2, 0)": np.zeros((2, 0)),
        "sympy.Symbol('t') + 1": Opaque("a formula with an unknown in it"),
    },
    "scipy.sparse": {"scipy.sparse.eye_array(2)": np.eye(2)},
    "pandas": {
        "pandas.Series([1, 2])": np.array([1.0, 2.0]),
        "pandas.DataFrame({'a': [1], 'b': [0.5]})": np.array([[1.0, 0.5]]),
    },
}


def assert_same(value, expected):
    assert type(value) is type(expected)
    if isinstance(expected, np.ndarray):
        np.testing.assert_array_equal(value, expected, strict=True)
    else:
        assert value == expected


@pytest.mark.parametrize("source", PLAIN)
def test_values_come_out_as_plain_data(box, source):
    assert_same(value_of(box, f"{PRELUDE}x = {source}"), PLAIN[source])


@pytest.mark.parametrize("library", LIBRARIES)
def test_the_values_of_other_libraries(box, library):
    pytest.importorskip(library.partition(".")[0])
    values = value_of(box, f"import {library}\nx = [{', '.join(LIBRARIES[library])}]")
    for value, expected in zip(values, LIBRARIES[library].values(), strict=True):
        assert_same(value, expected)


def test_a_whole_tuple_and_nothing_stay_recognisable(box):
    source = PRELUDE + "def f(v):\n    return np.linalg.lstsq(np.eye(2), v)\ndef g(v):\n    ..."
    whole, nothing = box.run(program(source), [], [task(), task("g")]).returns
    assert type(whole.values[0]) is tuple and len(whole.values[0]) == 4
    assert nothing.values == [None, None]


@pytest.mark.parametrize(
    "written",
    [
        "b'[\"value\",'",
        "b'[\"value\",' + b'[' * 100_000",
        "b'[\"value\",' + b'9' * 100_000 + b']'",
        'b\'["value",["array","O",[1],"AAAAAAAAAAA="]]\'',
        'b\'["value",["array","d",[0,999999999999],""]]\'',
        "b'[\"value\",1]\\n' * 3",
        "b'[\"done\"]'",
        "b'[\"step\",0]'",
        'b\'["stop","correct","well done"]\'',
        "b'x' * 8_000_000",
        "b'\\n' * 8_000_000",
    ],
)
def test_anything_written_to_the_journal_costs_only_that_task(box, written):
    source = f"""
        import sys
        def f(v):
            journal = sys._getframe(1).f_locals["self"].journal
            with open(journal.descriptor, "wb", closefd=False) as pipe:
                data = {written} + b"\\n"
                for start in range(0, len(data), 4096):
                    pipe.write(data[start : start + 4096])
                    pipe.flush()
                    journal.ring()
        def g(v):
            return 1
    """
    meddler, other = box.run(program(source), [], [task(), task("g")]).returns
    assert meddler.stopped.kind == "error" and len(meddler.values) < 2
    assert other.values == [1, 1]


WORDS = st.sampled_from(["array", "d", "D", "?", "list", "tuple", "dict", "complex", "opaque", ""])
ATOMS = WORDS | st.none() | st.integers(-2, 3) | st.floats() | st.just("AAAAAAAAAAA=")
TAGGED = st.recursive(
    ATOMS, lambda inner: st.lists(inner, max_size=4) | st.tuples(WORDS, st.lists(inner))
)


@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(TAGGED)
def test_decoding_gives_plain_data_or_refuses(data):
    try:
        value = Decoder().value(json.loads(json.dumps(data)))
    except Halt:
        return
    plain = int | float | complex | str | list | tuple | dict | np.ndarray | Opaque | None
    assert isinstance(value, plain)
