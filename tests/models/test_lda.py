import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from reportgen.core.errors import InputError
from reportgen.models import PCA, FisherLDA, NearestCentroid, SparseLDA
from reportgen.models.discriminant.gram import Gram
from reportgen.models.discriminant.lasso import Lassos

seeds = st.integers(0, 10**6)
shapes = st.sampled_from([(60, 8), (30, 30), (20, 70)])


def problem(seed, n, p, k=2):
    rng = np.random.default_rng(seed)
    y = np.r_[np.arange(k), rng.integers(0, k, n - k)]
    X = rng.normal(size=(n, p)) + rng.normal(size=(n, 1)) + rng.normal(size=(k, p))[y] * 0.6
    return X * rng.uniform(0.3, 3, p) + 5, y


def matrices(X, y, gamma=0.05):
    """H_b and the regularised S_w, written out in full."""
    classes, p = np.unique(y), X.shape[1]
    S = sum(np.mean(y == c) * np.cov(X[y == c].T, bias=True) for c in classes)
    H = np.array([np.sqrt(np.mean(y == c)) * (X[y == c].mean(0) - X.mean(0)) for c in classes])
    return H, S + gamma * np.trace(S) / p * np.eye(p)


@given(seeds, shapes)
def test_two_classes_without_a_penalty_give_the_closed_form(seed, shape):
    X, y = problem(seed, *shape)
    direction = np.linalg.solve(matrices(X, y)[1], X[y == 1].mean(0) - X[y == 0].mean(0))
    model = SparseLDA().fit(X, y)
    assert np.allclose(model.coef_[0], direction)
    assert np.allclose(
        model.decision_function(X), (X - (X[y == 1].mean(0) + X[y == 0].mean(0)) / 2) @ direction
    )


@given(seeds, shapes, st.integers(2, 5))
def test_calls_equal_those_of_shrinkage_lda(seed, shape, k):
    peer = pytest.importorskip("sklearn.discriminant_analysis").LinearDiscriminantAnalysis
    X, _ = problem(seed, 60, shape[1] * 2, k)
    y, new = np.arange(60) % k, problem(seed + 1, 50, shape[1] * 2)[0]
    expected = peer(solver="lsqr", shrinkage=0.05 / 1.05).fit(X, y).predict(new)
    assert np.array_equal(SparseLDA().fit(X, y).predict(new), expected)


@given(seeds, st.integers(2, 5))
def test_fisher_equals_scikit_learn_whatever_the_units(seed, k):
    peer = pytest.importorskip("sklearn.discriminant_analysis").LinearDiscriminantAnalysis
    X, y = problem(seed, 80, 6, k)
    units = 10.0 ** np.arange(-6, 10, 3)
    ours, theirs = FisherLDA().fit(X * units, y), peer(solver="eigen").fit(X, y)
    assert np.allclose(
        ours.eigenvalues_ / ours.eigenvalues_.sum(), theirs.explained_variance_ratio_, atol=1e-6
    )
    scores = X @ theirs.coef_.T + theirs.intercept_
    scores = (
        scores - np.log(theirs.priors_) if k > 2 else np.c_[0 * y, scores - np.diff(np.log(theirs.priors_))]
    )
    assert np.array_equal(ours.predict(X * units), scores.argmax(axis=1))


@given(seeds, shapes, st.sampled_from([0.001, 0.05, 0.5, 0.99]))
def test_two_classes_meet_the_optimality_conditions_of_the_published_problem(seed, shape, l1):
    X, y = problem(seed, *shape)
    H, S = matrices(X, y)
    model = SparseLDA(l1=l1, lam=2).fit(X, y)
    beta, penalty, inverse = model.beta_[:, 0], model.lambda1_[0], np.linalg.inv(np.linalg.cholesky(S).T)
    alpha = inverse.T @ H.T @ H @ beta
    gradient = 2 * (H.T @ H + 2 * S) @ beta - 2 * H.T @ H @ inverse @ alpha / np.linalg.norm(alpha)
    assert beta.any()
    assert np.allclose(gradient[beta != 0], -penalty * np.sign(beta[beta != 0]), atol=1e-6)
    assert np.all(np.abs(gradient[beta == 0]) <= penalty + 1e-6)
    assert model.certificate_.converged


@pytest.mark.parametrize(("shape", "k"), [((60, 8), 3), ((25, 40), 4), ((60, 3), 5)])
def test_many_classes_follow_the_published_steps(shape, k):
    Lasso = pytest.importorskip("sklearn.linear_model").Lasso
    X, y = problem(1, *shape, k)
    model = SparseLDA(l1=0.2).fit(X, y)
    H, S = matrices(X, y)
    R = np.linalg.cholesky(S).T
    W, HR = np.vstack([H, R]), H @ np.linalg.inv(R)
    A = np.linalg.svd(HR)[2][: min(k - 1, shape[1])].T
    A *= np.sign(HR @ A)[-1]
    for _ in range(400):
        targets = np.vstack([HR @ A, 0 * A]).T
        solvers = [
            Lasso(p / 2 / len(W), fit_intercept=False, tol=1e-12, max_iter=10**5) for p in model.lambda1_
        ]
        B = np.column_stack([solver.fit(W, target).coef_ for solver, target in zip(solvers, targets)])
        U, _, Vt = np.linalg.svd(HR.T @ H @ B, full_matrices=False)
        A = U @ Vt
    assert np.allclose(model.beta_, B, atol=2e-3 * np.abs(B).max())
    assert np.array_equal(model.beta_ == 0, B == 0)
    assert model.certificate_.converged
    assert model.certificate_.iterations > 1
    assert np.all(np.diff(model.certificate_.objective) <= 1e-12)


@given(seeds, shapes, st.floats(0, 1.2))
def test_the_lasso_equals_scikit_learn_whatever_it_solved_before(seed, shape, share):
    peer = pytest.importorskip("sklearn.linear_model").ElasticNet
    rng = np.random.default_rng(seed)
    W, target = rng.normal(size=shape), rng.normal(size=shape[0])
    penalty = (share + 0.01) * np.abs(W.T @ target).max()
    lassos = Lassos(Gram.of(W, 0.3))
    lassos.solve(W.T @ rng.normal(size=shape[0]), 0.01)
    found = lassos.solve(W.T @ target, penalty)
    total = penalty + 0.3
    net = peer(total / len(W), l1_ratio=penalty / total, fit_intercept=False, tol=1e-13, max_iter=10**6)
    assert found.converged
    assert np.allclose(found.beta, net.fit(W, target).coef_, atol=1e-6)


@given(seeds, st.integers(2, 4), st.sampled_from([0, 0.3]))
def test_the_curve_equals_one_truncated_fit_per_m(seed, k, l1):
    X, y = problem(seed, 70, 9, k)
    curve = SparseLDA(l1=l1).fit(X[:40], y[:40]).error_curve(X[40:], y[40:])
    models = [SparseLDA(l1=l1, m=m).fit(X[:40], y[:40]) for m in range(1, 10)]
    assert np.allclose(curve, [1 - model.score(X[40:], y[40:]) for model in models])


@given(seeds, shapes, st.integers(1, 3))
def test_a_lasso_cut_short_is_within_its_bound(seed, shape, steps):
    rng = np.random.default_rng(seed)
    W, c = rng.normal(size=shape), rng.normal(size=shape[1])
    exact = Lassos(Gram.of(W, 0.3)).solve(c, 0.2)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("reportgen.models.discriminant.lasso.MAX_STEPS", steps)
        short = Lassos(Gram.of(W, 0.3)).solve(c, 0.2)
    assert exact.error < 1e-9 and np.linalg.norm(short.beta - exact.beta) <= short.error + exact.error


def test_a_looser_tolerance_ends_earlier_on_the_same_path():
    loose, tight = (
        SparseLDA(l1=0.05, tol=tol).fit(*problem(1, 40, 90, 5)).certificate_ for tol in (1e-3, 1e-7)
    )
    assert loose.converged and loose.iterations < tight.iterations / 2
    assert loose.objective[:2] == tight.objective[:2] and loose.objective[-1] < 0.97 * tight.objective[-1]


@pytest.mark.parametrize("model", [SparseLDA(m=1), NearestCentroid()], ids=repr)
def test_of_classes_with_one_centroid_the_first_is_called(model):
    """Counts make such ties. Summed in another order, the equal means differ in their last bits."""
    y = np.repeat([0, 1, 2], 7)
    for seed in range(30):
        rng = np.random.default_rng(seed)
        values = rng.random(7)
        X = np.r_[values, rng.permutation(values), values + 5][:, None]
        assert model.fit(X, y).predict(X).tolist() == [0] * 14 + [2] * 7
        if isinstance(model, SparseLDA):
            assert model.error_curve(X[:7], y[:7]).tolist() == [0]


def test_truncation_keeps_the_largest_weights():
    X, y = problem(0, 50, 20)
    kept = np.flatnonzero(SparseLDA(m=4).fit(X, y).coef_[0])
    assert set(kept) == set(np.argsort(np.abs(SparseLDA().fit(X, y).coef_[0]))[-4:])


@pytest.mark.parametrize("model", [SparseLDA(), SparseLDA(l1=0.1), FisherLDA()], ids=repr)
def test_no_square_matrix_of_the_features_is_formed(model):
    X, y = problem(0, 30, 20000, 3)
    tracemalloc.start()
    model.fit(X, y)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 10 * X.nbytes
    assert model.score(X, y) == 1


MODELS = pytest.mark.parametrize(
    "model",
    [SparseLDA(), SparseLDA(l1=0.3), SparseLDA(gamma=0, m=2), FisherLDA(), NearestCentroid()],
    ids=repr,
)


@MODELS
@pytest.mark.parametrize("columns", [3, 40])
@pytest.mark.parametrize("k", [2, 3])
def test_no_variance_within_a_class_and_repeated_rows(model, columns, k):
    y = np.arange(12) % k
    X = np.random.default_rng(0).normal(size=(k, columns))[y]
    assert np.array_equal(model.fit(X, y).predict(X + 1e-9), y)


@MODELS
@pytest.mark.parametrize("X", [np.full((6, 3), 0.1), np.zeros((6, 9)), np.repeat(np.eye(3), 2, axis=0)])
def test_features_that_tell_nothing_give_finite_scores(model, X):
    assert np.allclose(model.fit(X, [0, 1] * 3).decision_function(X), 0)


@MODELS
def test_columns_of_very_different_size_and_one_score_behind_every_label(model):
    X, y = problem(3, 90, 5)
    X, names = X * [1, 1e5, 1, 1e5, 1], np.where((y == 1) & (np.arange(90) < 40), "rare", "common")
    model.fit(X, names)
    assert np.array_equal(model.predict(X) == "rare", model.decision_function(X) > 0)
    assert not isinstance(model, SparseLDA) or model.certificate_.converged


@pytest.mark.parametrize(
    "settings", [{"l1": 1}, {"l1": -1}, {"m": 0}, {"m": 2.5}, {"gamma": "x"}, {"lam": 0}, {"tol": 0}]
)
def test_bad_settings_are_named(settings):
    with pytest.raises(InputError, match=f"^{next(iter(settings))} is"):
        SparseLDA(**settings).fit(*problem(0, 10, 3))


def test_a_fit_that_is_cut_short_says_so(monkeypatch):
    monkeypatch.setattr("reportgen.models.discriminant.sparse_lda.MAX_ROUNDS", 1)
    with pytest.warns(UserWarning, match="did not converge"):
        assert not SparseLDA(l1=0.2).fit(*problem(1, 60, 8, 3)).certificate_.converged


def test_scikit_learn_can_search_over_the_model():
    search = pytest.importorskip("sklearn.model_selection").GridSearchCV(SparseLDA(), {"m": [1, 8]})
    assert search.fit(*problem(0, 120, 8, 3)).best_params_ == {"m": 8}


@given(seeds, shapes)
def test_nearest_centroid_and_pca_equal_their_definitions(seed, shape):
    X, y = problem(seed, *shape, 3)
    distances = [np.linalg.norm(X - X[y == c].mean(0), axis=1) for c in range(3)]
    assert np.array_equal(NearestCentroid().fit(X, y).predict(X), np.argmin(distances, axis=0))
    U, singular, _ = np.linalg.svd(X - X.mean(0), full_matrices=False)
    assert np.allclose(np.abs(PCA.fit(X, 4).transform(X)), np.abs(U * singular)[:, :4])
