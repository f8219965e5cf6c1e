"""Sound code passes, bugs are caught, and no seed is lucky."""

import numpy as np
import pytest

from grader.sandbox.protocol import Opaque
from grader.tasks import NAMES, load
from grader.tasks.builtin.definiteness import CLASSES
from tests.tasks import algorithms as by
from tests.tasks.bugs import BUGS
from tests.tasks.mutants import survey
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


@pytest.mark.parametrize("name", [name for name in NAMES if name not in EXACT_ZERO_TESTS])
@pytest.mark.parametrize("spoil", [np.trunc, np.abs])
def test_code_for_whole_or_positive_numbers_fails_every_group_without_the_draws(name, spoil):
    trial, right = trial_of(name), load(name).methods[0]
    twins = zip(trial.cases, trial_of(name, "1").cases, strict=True)
    fixed = [case for case, twin in twins if np.array_equal(case.arguments[0], twin.arguments[0])]
    caught = set()
    for case in fixed:
        first, *others = case.arguments
        with np.errstate(all="ignore"):
            if not case.check.passes(right(spoil(first), *others)):
                caught.add(case.group)
    assert caught == set(trial.groups)


def test_no_draw_is_lucky_for_a_line():
    def fit(t, y):
        return np.polyfit(t, y, 1)[::-1]

    def last_of_repeats(t, y):
        points = dict(zip(t, y, strict=True))
        return fit(list(points), list(points.values()))

    assert outcomes("fit_line", last_of_repeats) == {(0.8, None)}
    for index in (0, 1):
        only = np.arange(2) == index
        flawed = outcomes("fit_line", lambda t, y, at=only: np.where(at, abs(fit(t, y)), fit(t, y)))
        assert flawed == {(0, None)}


def test_the_stated_threshold_suits_squares_and_square_roots():
    def by_cholesky(Q):
        try:
            return np.linalg.cholesky(Q).diagonal().min() > 1e-6
        except np.linalg.LinAlgError:
            return False

    assert outcomes("is_positive_definite", by_cholesky) == {(1, None)}
    for power in (0.5, 1):
        assert outcomes(
            "rank", lambda A, p=power: (abs(np.linalg.eigvalsh(A.T @ A)) ** p > 1e-6).sum()
        ) == {(1, None)}


@pytest.mark.parametrize(
    ("name", "function"),
    [
        ("in_span", lambda A, v: np.linalg.norm(A @ np.linalg.pinv(A) @ v - v) < 0.01),
        ("rank", lambda A: by.pivot_count(A, tol=0.01)),
        ("orthonormal_basis", lambda A: by.gram_schmidt(A, tol=0.01)),
        ("is_positive_definite", lambda Q: np.linalg.eigvalsh(Q)[0] > 0.01),
        ("definiteness", lambda Q: by.classify(np.linalg.eigvalsh(Q), tol=0.01)),
    ],
)
def test_a_coarse_threshold_loses_the_boundary_group(name, function):
    assert {share for share, _ in outcomes(name, function)} == {0.85}


@pytest.mark.parametrize("name", SYSTEMS)
@pytest.mark.parametrize("cut_off", [1e-2, 1e-4])
@pytest.mark.parametrize("relative", [False, True])
def test_a_pseudo_inverse_that_drops_small_singular_values_is_caught(name, cut_off, relative):
    def coarse(A, b=None):
        U, s, Vt = np.linalg.svd(A, full_matrices=False)
        keep = s > cut_off * (s[0] if relative else 1)
        C = Vt[keep].T / s[keep] @ U[:, keep].T
        C = A @ C if name.startswith("proj") else C
        return C if b is None else C @ b

    ((share, _),) = outcomes(name, coarse)
    assert share < 0.85


def test_a_line_by_the_correlation_fails_on_level_points():
    def by_correlation(t, y):
        slope = np.corrcoef(t, y)[0, 1] * y.std() / t.std()
        return y.mean() - slope * t.mean(), slope

    assert outcomes("fit_line", by_correlation) == {(0.8, "correlation_undefined")}


@pytest.mark.parametrize("boundary", [True, False])
@pytest.mark.parametrize("threshold", [1e-16, 1e-15, 1e-14, 1e-12])
def test_a_tight_threshold_gets_one_score_however_the_last_bit_falls(threshold, boundary):
    def score(library):
        rng = np.random.default_rng(library)

        def in_span(A, v):
            # Another library: off the axes, each weight is right to about its last bit.
            x = np.linalg.lstsq(A, v)[0]
            if np.count_nonzero(A) > min(A.any(axis=0).sum(), A.any(axis=1).sum()):
                x = x + np.spacing(x) * rng.choice((-1, 0, 0, 0, 1), len(x))
            return np.linalg.norm(A @ x - v) < threshold

        return mark(trial_of("in_span", boundary=boundary), in_span).share

    assert set(map(score, range(20))) == {0.85 if boundary and threshold < 1e-12 else 1}


@pytest.mark.parametrize("name", NAMES)
def test_a_sample_of_mechanical_bugs_all_lose_marks(name):
    counts, missed = survey(name, every=23)
    assert (counts["caught"] > 0, missed) == (True, [])


def rank_by_floor_division(A):
    rows, count = list(A), 0
    for j in range(A.shape[1]):
        if (first := next((i for i, row in enumerate(rows) if row[j]), None)) is not None:
            pivot = rows.pop(first)
            rows, count = [row - row[j] // pivot[j] * pivot for row in rows], count + 1
    return count


def in_span_by_diagonal_pivots(A, v):
    return by.pivot_count(A[:, : len(A)]) == by.pivot_count(np.c_[A, v])


def gradient_by_chain_rule(A, b, x):
    length = np.linalg.norm(A @ x - b)
    return 2 * length * A.T @ ((A @ x - b) / length)


@pytest.mark.parametrize(
    ("name", "function"),
    [
        ("rank", rank_by_floor_division),
        ("in_span", lambda A, v: rank_by_floor_division(np.c_[A, v]) == rank_by_floor_division(A)),
        ("in_span", in_span_by_diagonal_pivots),
        ("ls_gradient", gradient_by_chain_rule),
        ("is_positive_definite", lambda Q: min(*(m := by.leading_minors(Q))[:3], m[-1]) > 1e-6),
        (
            "definiteness",
            lambda Q: (
                "indefinite"
                if np.linalg.matrix_rank(Q) < len(Q) - 1
                else by.classify(np.linalg.eigvalsh(Q))
            ),
        ),
    ],
)
def test_a_narrow_bug_is_caught_and_not_taken_for_rounding(name, function):
    ((share, mistake),) = outcomes(name, function)
    assert share < 0.85
    assert mistake != "exact_zero_test"


@pytest.mark.parametrize("name", NAMES)
def test_no_known_mistake_is_taken_for_another(name):
    unsymmetric = {"unsymmetric": True} if "unsymmetric" in load(name).switches else {}
    for mistake in load(name).mistakes:
        options = unsymmetric if mistake.name == "symmetry_assumed" else {}
        assert mark(trial_of(name, **options), mistake.function).mistake == mistake.name


@pytest.mark.parametrize("name", EXACT_ZERO_TESTS)
def test_cases_keep_to_small_whole_numbers(name):
    for seed in SEEDS:
        for array in (a for call in trial_of(name, seed).calls.arguments for a in call):
            assert max(array.shape) <= 6
            assert (array == array.round()).all()
            assert abs(array).max() <= (40 if array.ndim == 2 else 2000)


@pytest.mark.parametrize("name", SYSTEMS)
def test_columns_are_independent_unless_widened(name):
    for A, *_ in trial_of(name).calls.arguments:
        assert len(A) >= A.shape[1]
        assert np.linalg.cond(A) < 1e5


@pytest.mark.parametrize("name", SYSTEMS)
@pytest.mark.parametrize("option", ["dependent_columns", "ill_conditioned"])
def test_widening_rules_out_the_normal_equations(name, option):
    assert outcomes(name, SOUND[name]["pinv"], **{option: True}) == {(1, None)}
    assert (
        len(shares := {s for s, _ in outcomes(name, SOUND[name]["inverse"], **{option: True})}) == 1
    )
    assert shares.pop() == pytest.approx(6 / 7)


@pytest.mark.parametrize("name", SYSTEMS)
def test_lost_digits_get_one_diagnosis(name):
    found = outcomes(name, SOUND[name]["inverse"], ill_conditioned=True)
    assert {mistake for _, mistake in found} == {"unstable"}


def test_dependent_columns_include_a_singular_square_matrix():
    def shortcut(A):
        return np.linalg.inv(A) if len(A) == A.shape[1] else np.linalg.pinv(A)

    ((share, _),) = outcomes("pseudo_inverse", shortcut, dependent_columns=True)
    assert share == pytest.approx(6 / 7)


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
