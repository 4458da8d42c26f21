import tracemalloc

import numpy as np
import pytest
from awkward_tables import FLAWS, kernel, table, tables
from hypothesis import given
from hypothesis import strategies as st

from reportgen.models import RVM, fit_all
from reportgen.models.classifier import ConvergenceWarning
from reportgen.models.kernel.linear import LinearFeatures, RidgeSystem
from reportgen.models.rvm import laplace, moves, sparse_bayes

pytestmark = pytest.mark.filterwarnings("error")


def textbook(design, variances, y, weights):
    """The mode and the Laplace approximation as in Tipping (2001), with the prior precisions A."""
    A, mu = np.diag(1 / variances), np.zeros(len(variances))
    for _ in range(200):
        p = 1 / (1 + np.exp(-design @ mu))
        B = weights * p * (1 - p)
        hessian = design.T * B @ design + A
        mu += np.linalg.solve(hessian, design.T @ (weights * (y - p)) - A @ mu) / 2
    fit = weights @ np.log(np.where(y, p, 1 - p)) - mu @ A @ mu / 2
    return design @ mu, B, y - p, fit - (np.log(variances).sum() + np.linalg.slogdet(hessian)[1]) / 2


@pytest.mark.parametrize("name", ["linear", "rbf"])
@pytest.mark.parametrize(("alpha", "weight"), [(0, 1), (0.5, 1), (0.2, 3)])
def test_no_single_variance_can_be_improved(name, alpha, weight):
    X, y, composition = table(1, 70, 3)
    model = RVM(name, alpha=alpha, class_weight={True: weight}).fit(X, y, composition)
    K, weights = kernel(name, X, X, model.gamma_, alpha, composition, composition), np.where(y, weight, 1.0)
    weights *= weights.sum() / (weights @ weights)
    design = np.column_stack([np.ones(70), K[:, model.relevance_]])
    variances = np.r_[sparse_bayes.BIAS_VARIANCE, model.variances_]
    scores, B, error, evidence = textbook(design, variances, y, weights)
    assert model.decision_function(X, composition) == pytest.approx(scores, abs=5e-3, rel=1e-3)
    assert model.trace_[-1] == model.certificate_.log_evidence == pytest.approx(evidence, abs=2e-3)
    assert model.trace_[-1] > model.trace_[0] + 5

    pseudo_targets = scores + weights * error / B

    def gaussian_evidence(C):
        return -(np.linalg.slogdet(C)[1] + pseudo_targets @ np.linalg.solve(C, pseudo_targets)) / 2

    C, now = np.diag(1 / B) + design * variances @ design.T, dict(zip(model.relevance_, model.variances_))
    for row, column in enumerate(K):
        for v in [0, *np.geomspace(1e-4, 1e2, 13)]:
            moved = C + (v - now.get(row, 0)) * np.outer(column, column)
            assert gaussian_evidence(moved) < gaussian_evidence(C) + 3 * moves.LEAST_GAIN


@pytest.mark.parametrize("name", ["linear", "rbf"])
def test_as_accurate_and_sparse_as_fastrvm(name):
    fastrvm = pytest.importorskip("fastrvm")
    figures = []
    for seed in range(4):
        X, y, _ = table(seed, 2200, 4)
        for model in (RVM(name), fastrvm.RVC(kernel=name, fit_intercept=True, max_iter=300)):
            model.fit(X[:200], y[:200])
            figures.append((model.score(X[200:], y[200:]), len(model.relevance_)))
    (accuracy, kept), (their_accuracy, they_kept) = np.reshape(figures, (4, 2, 2)).mean(axis=0)
    assert accuracy > their_accuracy - 0.01 and kept <= they_kept + 1.5


@given(tables(), st.sampled_from([0, 0.5, 10]), st.sampled_from([None, "balanced"]))
@pytest.mark.parametrize("name", ["linear", "rbf"])
def test_label_rank_and_probability_follow_one_finite_score(name, data, alpha, weights):
    X, y, composition = data
    model = RVM(name, alpha=alpha, class_weight=weights).fit(X, y, composition)
    scores, probability = model.decision_function(X, composition), model.predict_proba(X, composition)
    assert model.certificate_.converged and np.isfinite(scores).all()
    assert probability.sum(axis=1) == pytest.approx(1)
    assert (np.diff(probability[np.argsort(scores), 1]) >= 0).all()
    clear = np.abs(scores) > 1e-12
    assert (model.predict(X, composition) == (probability[:, 1] > 0.5))[clear].all()


@pytest.mark.parametrize("name", ["linear", "rbf"])
def test_with_only_its_bias_it_predicts_the_base_rate(name):
    X, y, _ = table(2, flaw="constant")
    model = RVM.from_dict((fit := RVM(name).fit(X, y)).to_dict())
    assert len(fit.relevance_) == 0
    assert model.predict_proba(X + 1)[:, 1] == pytest.approx(y.mean(), abs=1e-3)
    assert not model.predict(X).any()


@pytest.mark.parametrize("flaw", [flaw for flaw in FLAWS if flaw != "offset"])
def test_a_singular_design_keeps_no_more_columns_than_its_rank(flaw):
    X, y, _ = table(3, 200, 3, flaw)
    assert len(RVM("linear").fit(X, y).relevance_) <= 3


def test_weighting_up_a_rare_class_does_not_memorise_it():
    X, y, composition = table(4, 6000)
    keep = ~y | (np.arange(6000) < 60)
    model = RVM("linear", alpha=0.5, class_weight="balanced").fit(X[keep], y[keep], composition[keep])
    assert len(model.relevance_) < 8
    assert model.score(X[~keep], y[~keep], composition[~keep]) > 0.7


def test_a_row_on_which_the_model_is_sure_and_wrong_gets_no_boundless_weight():
    x = np.r_[np.linspace(-2, 2, 2000), -15]
    positive, columns = np.r_[x[:-1] > 0, 1.0][None], np.array([[np.ones_like(x), x / 10]])
    fit = laplace.laplace(columns, np.ones((1, 2)), positive, np.ones_like(positive), np.zeros((1, 2)))
    assert fit.curvature[0, -1] < 1e-9
    G, R = laplace.imitate(np.eye(len(x))[None, -1:], fit)
    S, Q = laplace.sparsity_and_quality(G, R, fit)
    made = moves.best_moves(
        S, Q, np.zeros((1, 1)), laplace.safe_variance(R), np.ones((1, 1), bool), np.zeros((1, 1))
    )
    assert 1 < made.variances.item() < 1000


@given(st.integers(0, 10**6), st.integers(0, 3))
def test_a_move_has_the_effect_that_its_equations_promise(seed, column):
    """Against the Gaussian evidence, S and Q written out with the covariance C of the targets."""
    rng = np.random.default_rng(seed)
    columns, targets, v = rng.normal(size=(4, 9)), 3 * rng.normal(size=9), rng.random(4) * [0, 1, 1, 1]

    def figures(v):
        C = np.eye(9) + columns.T * v @ columns
        inverse = np.linalg.inv(C)
        evidence = -(np.linalg.slogdet(C)[1] + targets @ inverse @ targets) / 2
        return columns @ inverse @ columns.T, columns @ inverse @ targets, evidence

    S, Q, before = figures(v)
    change, direction = moves.best_variance(np.diag(S), Q, v) - v, np.eye(4)[column]
    expected_S, expected_Q, after = figures(v + change * direction)
    assert moves.gain(np.diag(S), Q, change)[column] == pytest.approx(after - before, abs=1e-9)
    assert all(figures(v + (other - v) * direction)[2] <= after + 1e-9 for other in np.linspace(0, 5, 21))
    new_S, new_Q = moves.after_move(S[None], Q[None], np.array([column]), change[[column]])
    assert new_S[0] == pytest.approx(expected_S) and new_Q[0] == pytest.approx(expected_Q)


@pytest.mark.parametrize("start", [3, 1e3, -1e9])
def test_the_mode_is_found_from_any_start(start):
    X, y, _ = table(5, flaw="unrelated")
    problem = X.T[None], np.full((1, 4), 1e6), 1.0 * y[None], np.ones((1, len(y)))
    near, far = (laplace.laplace(*problem, np.full((1, 4), u)) for u in (0.0, start))
    assert far.log_evidence == pytest.approx(near.log_evidence, abs=1e-3)


def test_separable_rows_with_constant_and_binary_columns_stay_finite():
    """As in the second phase on an unweighted network."""
    sets = []
    for seed in range(200):
        X, y, composition = table(seed, 140, 3)
        features = np.column_stack([np.ones((140, 4)), X[:, 0] > 0.5, X[:, 1].round(), X[:, 2] / 4 + y])
        sets.append((features, y, composition % 40))
    for fit, (X, y, composition) in zip(fit_all(RVM("linear", alpha=0.5), sets), sets):
        assert fit.certificate_.converged and fit.score(X, y, composition) > 0.9


def test_classes_that_pull_the_approximation_to_and_fro_settle():
    assert RVM("linear", alpha=10).fit(*table(0, 400, 60, "constant")).certificate_.iterations < 100
    assert RVM(alpha=10, class_weight="balanced").fit(*table(75661, 82, 14)).certificate_.iterations < 100


def test_a_fit_cut_short_says_so(monkeypatch):
    monkeypatch.setattr(sparse_bayes, "MAX_ROUNDS", 2)
    with pytest.warns(ConvergenceWarning):
        model = RVM().fit(*table(5)[:2])
    assert len(model.trace_) == 2 and model.certificate_.largest_gain > moves.LEAST_GAIN


def test_many_rows_need_no_square_design():
    X, y, composition = table(6, 32_724, 7)
    tracemalloc.start()
    model = RVM("linear", alpha=0.5).fit(X, y, composition % 5000 // 100)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert model.score(X, y, composition % 5000 // 100) > 0.88 and peak < 200 * 2**20


@given(tables(["none", "repeats"]), st.sampled_from([0, 0.7]))
def test_linear_features_act_as_their_matrix(data, alpha):
    X, _, composition = data
    member, B = np.unique(composition, return_inverse=True)[1], np.linspace(0.1, 1, len(X))
    Z, K = LinearFeatures(X.T[None], member[None], alpha), kernel("linear", X, X, None, alpha, member, member)
    assert Z.times(B[None, None])[0, 0] == pytest.approx(K @ B)
    assert Z.squares_times(B[None])[0] == pytest.approx(K**2 @ B)
    assert Z.columns(np.array([[1, 0]]))[0] == pytest.approx(K[[1, 0]])
    full = np.hstack([X, alpha**0.5 * np.eye(member.max() + 1)[member][:, : Z.classes]])
    side = np.cos(np.arange(full.shape[1]))
    solved = RidgeSystem.of(Z, B[None], np.ones(X.shape[1])).solve(side[None])[0]
    assert solved + full.T * B @ full @ solved == pytest.approx(side)
