"""Sound code passes, bugs are caught, and no seed is lucky."""

import numpy as np
import pytest

from grader.sandbox.protocol import Opaque
from grader.tasks import NAMES, load
from grader.tasks.definiteness import CLASSES
from tests.tasks import algorithms as by
from tests.tasks.bugs import BUGS
from tests.tasks.running import mark, trial_of
from tests.tasks.sound import EXACT_ZERO_TESTS, SOUND

SEEDS = [str(seed) for seed in range(8)]
SYSTEMS = ["least_squares", "pseudo_inverse", "project", "projection_matrix"]


def outcomes(name, function, **options):
    marks = (mark(trial_of(name, seed, **options), function) for seed in SEEDS)
    return {(result.share, result.mistake) for result in marks}


@pytest.mark.parametrize("name", NAMES)
def test_every_sound_method_earns_full_marks(name):
    for label, function in SOUND[name].items():
        assert outcomes(name, function) == {(1, None)}, label


@pytest.mark.parametrize("name", NAMES)
def test_every_bug_gets_one_score_and_its_own_diagnosis(name):
    assert len(BUGS[name]) >= 5
    for index, (mistake, function) in enumerate(BUGS[name]):
        ((share, named),) = outcomes(name, function)
        assert (share < 0.7, named) == (True, mistake), index


@pytest.mark.parametrize("name", EXACT_ZERO_TESTS)
def test_an_exact_zero_test_loses_only_the_boundary_group(name):
    for label, function in EXACT_ZERO_TESTS[name].items():
        assert outcomes(name, function) == {(0.85, "exact_zero_test")}, label
        assert "threshold" in mark(trial_of(name), function).feedback


@pytest.mark.parametrize(
    ("name", "label"),
    [
        *(("is_positive_definite", label) for label in EXACT_ZERO_TESTS["is_positive_definite"]),
        ("definiteness", "eigvalsh"),
        ("in_span", "lstsq"),
        ("in_span", "elimination"),
        ("rank", "SVD"),
        ("rank", "elimination"),
        ("rank", "Gram-Schmidt"),
        ("orthonormal_basis", "SVD"),
        ("orthonormal_basis", "Gram-Schmidt"),
    ],
)
def test_without_the_boundary_group_an_exact_zero_test_passes(name, label):
    assert outcomes(name, EXACT_ZERO_TESTS[name][label], boundary=False) == {(1, None)}


@pytest.mark.parametrize("name", EXACT_ZERO_TESTS)
def test_without_the_boundary_group_every_bug_is_still_caught(name):
    trial = trial_of(name, boundary=False)
    assert all(mark(trial, function).share < 0.85 for _, function in BUGS[name])


@pytest.mark.parametrize("name", NAMES)
def test_a_function_that_does_no_work_earns_nothing(name):
    trial = trial_of(name)
    keys = {id(case.arguments[0]): case.check.key for case in trial.cases}
    constants = [True, False, 0, 1, 2, 3, None, np.nan, [], [0, 0], *CLASSES, Opaque("an object")]
    lazy = [
        *(lambda *_, value=value: value for value in [*constants, *keys.values()]),
        lambda *arguments: arguments[0],
        lambda *arguments: arguments[-1],
        lambda *arguments: np.eye(len(arguments[0])),
        lambda *arguments: np.eye(arguments[0].shape[-1]),
        lambda *arguments: 0 * np.asarray(load(name).methods[0](*arguments), dtype=float),
        lambda *arguments: np.nan * np.asarray(load(name).methods[0](*arguments), dtype=float),
    ]
    assert {mark(trial, function).share for function in lazy} == {0}


@pytest.mark.parametrize("name", NAMES)
def test_cases_follow_the_seed_in_every_group(name):
    def by_group(trial):
        return [
            str([[a.tolist() for a in c.arguments] for c in trial.cases if c.group == group])
            for group in trial.groups
        ]

    assert len(trial_of(name).cases) >= 20
    assert by_group(trial_of.__wrapped__(name, "0")) == by_group(trial_of(name, "0"))
    for versions in zip(*(by_group(trial_of(name, seed)) for seed in SEEDS), strict=True):
        assert len(set(versions)) > len(SEEDS) / 2


@pytest.mark.parametrize("name", EXACT_ZERO_TESTS)
def test_cases_keep_to_small_whole_numbers(name):
    for seed in SEEDS:
        for array in (a for call in trial_of(name, seed).calls.arguments for a in call):
            assert max(array.shape) <= 6
            assert (array == array.round()).all()
            assert abs(array).max() <= 40


@pytest.mark.parametrize("name", SYSTEMS)
def test_columns_are_independent_unless_widened(name):
    for A, *_ in trial_of(name).calls.arguments:
        assert len(A) >= A.shape[1]
        assert np.linalg.cond(A) < 1e4


@pytest.mark.parametrize("name", SYSTEMS)
@pytest.mark.parametrize("option", ["dependent_columns", "ill_conditioned"])
def test_widening_rules_out_the_normal_equations(name, option):
    assert outcomes(name, SOUND[name]["pinv"], **{option: True}) == {(1, None)}
    assert (
        len(shares := {s for s, _ in outcomes(name, SOUND[name]["inverse"], **{option: True})}) == 1
    )
    assert shares.pop() == pytest.approx(6 / 7)


@pytest.mark.parametrize("name", SYSTEMS)
def test_qr_copes_with_ill_conditioning(name):
    assert outcomes(name, SOUND[name]["QR"], ill_conditioned=True) == {(1, None)}
    trial = trial_of(name, ill_conditioned=True)
    assert 1e7 < max(np.linalg.cond(call[0]) for call in trial.calls.arguments) < 1e9


def test_any_minimiser_passes_when_columns_are_dependent():
    def basic_solution(A, b):
        x, pivots = np.zeros(A.shape[1]), by.echelon(A)[1]
        x[pivots] = np.linalg.pinv(A[:, pivots]) @ b
        return x

    assert outcomes("least_squares", basic_solution, dependent_columns=True) == {(1, None)}


@pytest.mark.parametrize("name", ["is_positive_definite", "definiteness"])
@pytest.mark.parametrize("label", ["eigvalsh", "eigvals"])
def test_an_unsymmetric_matrix_is_judged_by_its_form(name, label):
    naive = SOUND[name][label]
    assert all((Q == Q.T).all() and Q.any() for (Q,) in trial_of(name).calls.arguments)
    assert outcomes(name, lambda Q: naive(Q + Q.T), unsymmetric=True) == {(1, None)}
    ((share, mistake),) = outcomes(name, naive, unsymmetric=True)
    assert (share < 0.9, mistake) == (True, "symmetry_assumed")


@pytest.mark.parametrize("probes", [10, 200])
def test_code_that_tries_random_vectors_gets_one_score(probes):
    def score(seed):
        rng = np.random.default_rng(0)  # the sandbox, too, seeds once for the task

        def sampled(Q):
            return all(x @ Q @ x > 0 for x in (rng.normal(size=len(Q)) for _ in range(probes)))

        return mark(trial_of("is_positive_definite", seed), sampled).share

    (share,) = set(map(score, SEEDS))
    assert share < 0.7
