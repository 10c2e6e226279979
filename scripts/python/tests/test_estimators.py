"""The estimators, against scikit-learn's checks, its kernel ridge regression, and the command."""

import pickle
import subprocess
import sys
from collections.abc import Callable
from typing import Any

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.kernel_ridge import KernelRidge
from sklearn.model_selection import GridSearchCV, cross_val_predict
from sklearn.utils.estimator_checks import parametrize_with_checks

import convspectra
from convspectra import KernelClassifier, KernelRegressor

rng = np.random.default_rng(1)
X, Z = np.split(rng.normal(size=(500, 3)), [100])
Y, Y_TEST = (np.sin(x[:, 0]) + 5 + 0.1 * rng.normal(size=len(x)) for x in (X, Z))


@parametrize_with_checks([KernelRegressor(), KernelClassifier()])  # type: ignore[untyped-decorator]
@pytest.mark.filterwarnings("ignore::convspectra.ResultWarning")
def test_scikit_learns_checks(estimator: Any, check: Callable[[Any], None]) -> None:
    check(estimator)


def test_given_parameters_are_taken_as_written() -> None:
    targets = np.column_stack([Y, X[:, 1]]) - [5, 0]
    ours = KernelRegressor("fc:sigma=2,alpha=2", ridge=0.01, center=False).fit(X, targets)
    theirs = KernelRidge(kernel="rbf", gamma=1 / 4, alpha=0.01 * len(X)).fit(X, targets)
    assert_allclose(ours.predict(Z), theirs.predict(Z), atol=1e-10)
    assert (ours.kernel_, ours.ridge_) == ("fc:sigma=2,alpha=2", 0.01)


def test_defaults_are_the_commands() -> None:
    model = pickle.loads(pickle.dumps(KernelRegressor(ranking=True).fit(X, Y)))
    table = convspectra.fit(train=X, train_targets=Y, test=Z, interval=0.9, variance=True)
    low, high = model.predict_interval(Z, 0.9)
    for name, values in {
        "prediction": model.predict(Z),
        "low": low,
        "high": high,
        "variance": model.predict_variance(Z),
    }.items():
        assert_allclose(values, table[name], rtol=1e-9)
    assert 0.8 < np.mean((low < Y_TEST) & (Y_TEST < high)) < 0.98
    assert model.ranking_["kernel"][0] == model.kernel_ and model.ranking_.messages


def test_each_target_has_its_column() -> None:
    targets = np.column_stack([Y, 100 * X[:, 1]])
    for ridge in (None, 0.01):
        both = KernelRegressor("fc:sigma=2", ridge=ridge).fit(X, targets)
        second = KernelRegressor("fc:sigma=2", ridge=ridge).fit(X, targets[:, 1])
        assert_allclose(both.predict_variance(Z)[:, 1], second.predict_variance(Z), rtol=1e-6)
        assert_allclose(both.predict_interval(Z, 0.8)[1][:, 1], second.predict_interval(Z, 0.8)[1], rtol=1e-6)


def test_classifier_on_images() -> None:
    names = np.array([f"={i}, é" for i in range(12)])  # Over ten, so that their order as text is another.
    images = rng.normal(size=(36, 3, 3, 2))
    labels = names[np.arange(36) % 12]
    model = KernelClassifier("cntk:depth=2", ridge=0).fit(images, labels)
    assert_array_equal(model.predict(images), labels)
    assert_allclose(model.decision_function(images), labels[:, None] == model.classes_, atol=1e-9)


def test_grid_search() -> None:
    search = GridSearchCV(KernelRegressor("fc:sigma=2"), {"ridge": [100, 0.001]}, cv=2).fit(X, Y)
    assert search.best_params_ == {"ridge": 0.001}


def test_cross_validation_of_a_precomputed_kernel() -> None:
    matrix = np.exp(-np.linalg.norm(X[:, None] - X, axis=2) / 2)
    for estimator, targets in ((KernelRegressor, Y), (KernelClassifier, (Y > 5).astype(int))):
        from_matrix = cross_val_predict(estimator("precomputed"), matrix, targets, cv=2)
        assert_allclose(from_matrix, cross_val_predict(estimator("fc:sigma=2"), X, targets, cv=2), rtol=1e-8)
    function: Any = np.dot
    with pytest.raises(convspectra.Error, match="precomputed"):
        KernelRegressor(function).fit(X, Y)


def test_without_scikit_learn() -> None:
    script = """
import pickle, sys
sys.modules["sklearn"] = None
from convspectra import KernelClassifier, KernelRegressor
x = [[0, 1], [1, 3], [2, 2], [4, 0]]
model = pickle.loads(pickle.dumps(KernelClassifier("fc:sigma=1", ridge=0).fit(x, list("abba"))))
print(*model.predict(x), KernelRegressor("fc:sigma=1", ridge=0).fit(x, [1, 2, 3, 5]).predict(x).round(6))
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "a b b a [1. 2. 3. 5.]\n"
