"""A check that predictions do not depend on held-out data, and its proof: it fails under a planted leak.

Keep the folds fixed, and let `predict` run the product's own code from `values` (labels, targets or features,
a row each) to the predictions that must not depend on the rows `hidden`:

    assert_no_leak(predict, labels, fold.test)
    monkeypatch.setattr(...)  # plant a leak: train on every row
    assert_leaks(predict, labels, fold.test)
"""

import numpy as np


def spoiled(values, rows):
    """A copy in which these rows differ: flags are inverted, classes rotated, and measurements made wild."""
    values = np.array(values)
    if values.dtype.kind == "f":
        values[rows] += 100 * (values.std() + 1) * np.random.default_rng(0).normal(size=values[rows].shape)
    else:
        classes, codes = np.unique(values, return_inverse=True)
        values[rows] = classes[(codes.reshape(values.shape)[rows] + 1) % len(classes)]
    return values


def depends_on(predict, values, rows):
    return not np.array_equal(predict(np.array(values)), predict(spoiled(values, rows)))


def assert_no_leak(predict, values, hidden):
    """The other rows must matter, or `predict` could pass by ignoring its argument."""
    others = np.delete(np.arange(len(values)), hidden)
    assert not depends_on(predict, values, hidden), "the predictions depend on held-out rows"
    assert depends_on(predict, values, others), "the predictions depend on no row, so the check is empty"


def assert_leaks(predict, values, hidden):
    assert depends_on(predict, values, hidden), "the planted leak was not noticed"
