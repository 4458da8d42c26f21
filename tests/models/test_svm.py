import csv
import tracemalloc

import numpy as np
import pytest
from awkward_tables import FLAWS, kernel, table, tables
from hypothesis import given
from hypothesis import strategies as st

from reportgen.core.errors import InputError
from reportgen.models import SVM, algebra, decisions_over_c, fit_all
from reportgen.models.classifier import ConvergenceWarning
from reportgen.models.svm import active_set, equations, interior_point
from reportgen.models.svm.programme import best_shift
from reportgen.network.io import matching

pytestmark = pytest.mark.filterwarnings("error")


def assert_optimal(model, X, y, composition, cost):
    """Feasibility and the duality gap, from the multipliers and the kernel's definition alone."""
    a, t = model.multipliers_, np.where(y, 1, -1)
    centred = X - X.mean(axis=0)
    K = kernel(model.kernel, centred, centred, model.gamma_, model.alpha, composition, composition)
    scores, norm = model.decision_function(X, composition), (a * t) @ K @ (a * t)
    dual, primal = a.sum() - norm / 2, norm / 2 + (cost * np.maximum(1 - t * scores, 0)).sum()
    assert (a >= 0).all() and (a <= cost * (1 + 1e-12)).all() and abs(a @ t) < 1e-7 * a.sum()
    assert np.ptp(scores - K @ (a * t)) < 1e-3
    assert primal == pytest.approx(dual, rel=1e-5)
    assert model.certificate_.objective == pytest.approx(dual, rel=1e-6)
    assert model.certificate_.converged and model.certificate_.gap <= 1e-6 * model.certificate_.objective


@given(
    tables([flaw for flaw in FLAWS if flaw != "scales"]),
    st.sampled_from([0.01, 1, 100]),
    st.sampled_from([0, 0.5, 5]),
    st.sampled_from([0.2, 1, 6]),
)
@pytest.mark.parametrize("name", ["linear", "rbf"])
def test_every_fit_is_optimal(name, data, C, alpha, weight):
    X, y, composition = data
    model = SVM(name, C=C, alpha=alpha, class_weight={True: weight}).fit(X, y, composition)
    assert_optimal(model, X, y, composition, C * np.where(y, weight, 1))


@pytest.mark.parametrize(
    ("rows", "columns", "C"), [(600, 1, 100), (600, 2, 10), (600, 8, 100), (500, 30, 10)]
)
def test_kkt_conditions_hold_on_larger_kernels(rows, columns, C):
    X, y, composition = table(1, rows, columns, "unrelated")
    model = SVM(C=C, alpha=0).fit(X, y)
    assert_optimal(model, X, y, composition, C)
    a, margin = model.multipliers_, np.where(y, 1, -1) * model.decision_function(X)
    assert (margin[a < C] > 1 - 1e-4).all() and (margin[a > 0] < 1 + 1e-4).all()
    breach = np.abs(a - np.clip(a + 1 - margin, 0, C)).max()
    assert model.certificate_.kkt_residual == pytest.approx(breach, abs=1e-9)


@pytest.mark.parametrize("name", ["linear", "rbf"])
@pytest.mark.parametrize("columns", [3, 120])
@pytest.mark.parametrize(
    "settings", [{}, {"C": 20, "gamma": 0.05}, {"C": 0.001, "gamma": "auto"}, {"class_weight": "balanced"}]
)
def test_scores_are_those_of_libsvm(name, columns, settings):
    svm = pytest.importorskip("sklearn.svm")
    X, y, _ = table(12, 160, columns)
    ours, theirs = SVM(name, **settings), svm.SVC(kernel=name, tol=1e-4, **settings)
    scores = [model.fit(X[:100], y[:100]).decision_function(X[100:]) for model in (ours, theirs)]
    assert scores[0] == pytest.approx(scores[1], abs=1e-3)


@pytest.mark.parametrize("rows", [2, 12, 200])
def test_a_solution_with_every_row_at_a_bound_is_reached_at_once(rows):
    X, _, _ = table(1, rows)
    model = SVM(C=1e-3).fit(X, np.arange(rows) % 2)
    assert model.multipliers_ == pytest.approx(1e-3) and model.certificate_.iterations < 12


def test_with_no_free_row_the_bias_is_the_middle_of_its_range():
    X, y = np.array([[0.0], [1], [2], [7]]), [0, 0, 1, 1]
    # Every a is C, so w = 0.08, and any b from −1 to 1 − 7 w is optimal.
    for model, rows in ((SVM("linear", C=0.01), X), (SVM("precomputed", C=0.01), X @ X.T)):
        assert model.fit(rows, y).intercept_ == pytest.approx(-0.28, abs=1e-6)
        assert model.support_.tolist() == [0, 1, 2, 3]


@pytest.mark.parametrize("name", ["linear", "rbf"])
def test_composition_equals_its_precomputed_kernel(name):
    X, y, composition = table(3, 120)
    K = kernel(name, 30 * X, 30 * X[:80], 1e-3, 0.5, composition, composition[:80])
    model = SVM(name, gamma=1e-3, alpha=0.5).fit(30 * X[:80], y[:80], composition[:80])
    assert set(composition[80:]) - set(composition[:80])
    expected = SVM("precomputed").fit(K[:80], y[:80]).decision_function(K[80:])
    assert model.decision_function(30 * X[80:], composition[80:]) == pytest.approx(expected, abs=1e-3)


def test_a_matrix_that_is_no_kernel_is_refused():
    X, y, _ = table(3)
    for matrix in (abs(X[:, :1] - X[:, 0]), np.tanh(X @ X.T - 1) + 1):
        with pytest.raises(InputError, match="not a kernel"):
            SVM("precomputed").fit(matrix, y)
    with pytest.raises(InputError, match="C is 0"):
        SVM(C=0).fit(X, y)


def test_reference_fold(shared):
    study = matching.load(
        *(shared / "data/yeast" / name for name in ("wiphi.tsv.gz", "CYC2008_complex.tab", "pfam.tsv.gz"))
    )
    families = {name: tuple(sorted(set(hits))) for name, hits in zip(study.ids, study.domains)}
    with (shared / "reference/trimer_fold.tsv").open() as stream:
        rows = list(csv.DictReader(stream, delimiter="\t"))
    keys = [sorted(families[row[member]] for member in "abc") for row in rows]
    composition = np.array([keys.index(key) for key in keys])
    y, train = np.array([row["label"] for row in rows]), np.array([row["part"] == "train" for row in rows])
    first = [f"F{number}" for number in range(1, 8)]
    second = [*first, "y", "mean_positive", "mean_negative", "mean_all"]
    for names, answer, objective in ((first, "y", 30.06236), (second, "y_second", 6.82190)):
        X, expected = (
            np.array([[row[n] for n in names] for row in rows], float),
            [float(r[answer]) for r in rows],
        )
        for name, given_as in (("linear", X), ("precomputed", X @ X[train].T)):
            model = SVM(name, alpha=0.5).fit(given_as[train], y[train], composition[train])
            assert model.certificate_.objective == pytest.approx(objective, abs=1e-4)
            assert model.decision_function(given_as, composition) == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize("columns", [2, 150])
@pytest.mark.parametrize("size", [1e5, 1e8])
def test_a_huge_column_converges_and_is_not_favoured(columns, size):
    """A column this large is all but free of the penalty, so making it larger still changes nothing."""
    X, y, _ = table(4, 100, columns)
    wide, wider = (X * np.r_[scale, np.ones(columns - 1)] for scale in (1e3, size))
    model = SVM("linear").fit(wider, y)
    assert model.certificate_.converged
    assert model.decision_function(wider) == pytest.approx(
        SVM("linear").fit(wide, y).decision_function(wide), abs=1e-2
    )


@pytest.mark.parametrize(("name", "solver"), [("linear", interior_point), ("rbf", active_set)])
def test_a_fit_cut_short_says_so(name, solver, monkeypatch):
    X, y, _ = table(5, 300)
    best = SVM(name).fit(X, y).certificate_
    monkeypatch.setattr(solver, "MAX_ITERATIONS", 1)
    with pytest.warns(ConvergenceWarning, match="1 of 1 fits did not converge"):
        short = SVM(name).fit(X, y).certificate_
    assert not short.converged and short.kkt_residual > 0.01
    assert short.gap > 1000 * best.gap


def test_a_kernel_matrix_that_has_lost_its_digits_says_so_soon():
    X, y, _ = table(6, 60, 3)
    X += 1e6
    with pytest.warns(ConvergenceWarning):
        model = SVM("precomputed").fit(X @ X.T, y)
    assert model.certificate_.iterations < active_set.MAX_ITERATIONS
    assert np.isfinite(model.decision_function(X @ X.T)).all()


@pytest.mark.parametrize("name", ["linear", "rbf"])
@pytest.mark.parametrize("weights", [None, "balanced"])
@pytest.mark.parametrize("columns", [3, 100])
def test_a_grid_of_costs_equals_separate_fits(name, weights, columns):
    X, y, composition = table(7, 90, columns)
    splits, costs = [(np.arange(90) % 3 != k, np.arange(k, 90, 3)) for k in range(3)], [10, 0.1, 1, 300]
    model = SVM(name, alpha=0.5, class_weight=weights)
    for (train, test), found in zip(splits, decisions_over_c(model, X, y, splits, costs, composition)):
        for C, scores in zip(costs, found, strict=True):
            alone = SVM(name, C, alpha=0.5, class_weight=weights).fit(X[train], y[train], composition[train])
            assert scores == pytest.approx(alone.decision_function(X[test], composition[test]), abs=1e-3)


@pytest.mark.parametrize("name", ["linear", "rbf"])
def test_held_out_rows_shape_nothing(name):
    X, y, _ = table(8)
    splits, changed = [(np.arange(60), np.arange(60, 70))], X.copy()
    changed[70:] *= 50
    before = decisions_over_c(SVM(name), X, y, splits, [1, 10])[0]
    after = decisions_over_c(SVM(name), changed, np.r_[y[:60], ~y[60:]], splits, [1, 10])[0]
    assert after == pytest.approx(before, abs=1e-6)


def test_tiny_problems_do_not_cycle():
    rng = np.random.default_rng(0)
    sets = [table(seed, 3 + seed % 5, 12) for seed in range(1500)]
    sets = [((X + 4 * y[:, None]) * rng.choice([0.1, 1, 10]), y) for X, y, _ in sets]
    assert (
        max(fit.certificate_.iterations for fit in fit_all(SVM("linear", class_weight="balanced"), sets)) < 30
    )


@pytest.mark.parametrize("alpha", [0, 0.5])
def test_equal_columns_of_few_values_make_no_equation_singular(alpha):
    """As in a network whose weights are a few grades. Near the optimum, rounding swallows the ridge."""
    sets = []
    for seed in range(400):
        X, y, composition = table(seed, 150, 4, "unrelated" if seed % 3 else "none")
        X = (X * (0.3, 1)[seed % 2]).round().clip(-1, 1) * (1, 8.52, 300)[seed // 6 % 3]
        sets.append(
            (np.c_[X, X[:, 0], X[:, 0] + X[:, 1], np.ones(150)], y, composition % (1, 3, 50)[seed % 7 % 3])
        )
    certificates = [fit.certificate_ for fit in fit_all(SVM("linear", alpha=alpha), sets)]
    assert all(one.converged and one.score_error < 2e-3 for one in certificates)


def test_a_ridge_that_rounding_has_swallowed_still_gives_a_solution():
    matrix = np.full((1, 2, 2), 1e20) + np.eye(2)
    assert matrix[0] @ algebra.solve(matrix, np.full((1, 2), 3e20), 1e-18)[0] == pytest.approx(3e20)


def test_easy_and_hard_problems_share_a_batch():
    sets = [table(seed, 50 + seed, 3, flaw) for seed, flaw in enumerate(FLAWS)]
    fits = fit_all(SVM("linear", alpha=0.5), sets)
    assert len({fit.certificate_.iterations for fit in fits}) > 2
    assert all(fit.certificate_.converged for fit in fits)


def test_many_rows_need_no_kernel_matrix():
    X, y, composition = table(9, 32_724, 7)
    tracemalloc.start()
    model = SVM("linear", alpha=0.5, class_weight="balanced").fit(X, y, composition)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert model.certificate_.converged and peak < 50 * 2**20


@given(st.lists(st.tuples(st.integers(-9, 9), st.booleans(), st.integers(0, 3)), max_size=12))
def test_the_best_shift_is_the_middle_of_the_minima(rows):
    residual, positive, cost = np.array([(0, True, 1), (1, False, 1), *rows], float).T
    t, shifts = 2 * positive - 1, np.arange(-10, 11)
    losses = np.maximum(t * (residual - shifts[:, None]), 0) @ cost
    minima = shifts[losses == losses.min()]
    assert best_shift(residual, t, cost).item() == (minima[0] + minima[-1]) / 2


@pytest.mark.parametrize("ridge", [5, 1e-6])
def test_equations_are_solved_however_conditioned(ridge):
    X, y, _ = table(10, 300, 6)
    H = kernel("rbf", X, X, 0.2) + ridge * np.eye(300)
    d, shift = equations.Equations().solve(H, y * 1.0, 2.5)
    assert d.sum() == pytest.approx(2.5) and H @ d + shift == pytest.approx(y * 1.0, abs=5e-3)
