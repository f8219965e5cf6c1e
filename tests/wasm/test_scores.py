"""The same code earns the same score in WebAssembly as under the kernel."""

from pathlib import Path

import pytest
from msgspec.structs import replace

from grader.sandbox import Sandbox
from grader.tasks import NAMES
from tests.sandbox.helpers import program
from tests.tasks import sound
from tests.tasks.bugs import BUGS
from tests.tasks.running import trial_of

SOURCE = """
from tests.tasks.bugs import BUGS
from tests.tasks.sound import EXACT_ZERO_TESTS, SOUND
samples = [*SOUND[NAME].values(), *EXACT_ZERO_TESTS.get(NAME, {}).values()]
samples += [function for _, function in BUGS[NAME]]
globals().update({f"f{number}": function for number, function in enumerate(samples)})
"""


def scores(sandbox, name, seed="0"):
    folder = Path(sound.__file__).parent
    files = {
        f"tests/tasks/{module}.py": (folder / f"{module}.py").read_bytes()
        for module in ("algorithms", "bugs", "sound")
    }
    files["tests/__init__.py"] = b""
    labels = [*sound.SOUND[name], *sound.EXACT_ZERO_TESTS.get(name, ())]
    labels += [f"bug {number}" for number in range(len(BUGS[name]))]
    trial = trial_of(name, seed)
    calls = [replace(trial.calls, function=f"f{number}") for number in range(len(labels))]
    outcome = sandbox.run(program(f"NAME = {name!r}{SOURCE}", files), [], calls)
    assert not outcome.notes
    return [
        (label, trial.mark(each).share) for label, each in zip(labels, outcome.returns, strict=True)
    ]


@pytest.fixture(scope="module")
def sandboxes():
    with Sandbox(name="wasm") as wasm, Sandbox(name="kernel") as native:
        yield wasm, native


@pytest.mark.parametrize("name", NAMES)
def test_every_sample_function_earns_its_native_score(sandboxes, name):
    wasm, native = (scores(sandbox, name) for sandbox in sandboxes)
    assert wasm == native and wasm[0][1] == 1
