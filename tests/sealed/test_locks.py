import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.sealed.locks import Lattice, lock, unlock

ENTRIES = st.lists(st.floats(-1e9, 1e9) | st.floats(-0.01, 0.01), min_size=1, max_size=6)
GRIDS = st.builds(Lattice, st.sampled_from([1e-6, 0.001, 5.0]), st.sampled_from([1e-6, 0.001, 0.5]))


@settings(max_examples=400, derandomize=True, deadline=None)
@given(ENTRIES, GRIDS, st.randoms(use_true_random=False))
def test_every_near_answer_opens_the_lock(entries, grid, rng):
    key = np.array(entries)
    signs = np.array([rng.choice([-1, 1, 0.3]) for _ in entries])
    near = key + signs * (grid.unit + grid.share * abs(key))
    assert unlock("salt", near, lock("salt", key, b"message", grid), grid) == b"message"


def test_a_far_answer_another_shape_or_another_salt_does_not():
    grid, key = Lattice(0.001, 0.001), np.array([1.0, -2.0])
    locked = lock("salt", key, b"message", grid)
    assert b"message" not in locked.box
    assert unlock("salt", np.array([1.01, -2.0]), locked, grid) is None
    assert unlock("salt", key[:, None], locked, grid) is None
    assert unlock("pepper", key, locked, grid) is None


def test_a_spare_stands_in_for_one_entry_only():
    grid, key = Lattice(0.001, 0.001), np.array([1.0, 2.0, 3.0, 4.0])
    locked = lock("salt", key, b"message", grid, spare=True)
    assert unlock("salt", np.array([1.0, 9.0, 3.0, 4.0]), locked, grid) == b"message"
    assert unlock("salt", np.array([1.0, 9.0, 9.0, 4.0]), locked, grid) is None
