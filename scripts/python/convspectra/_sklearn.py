"""What the estimators take from scikit-learn, and the least that lets them fit and predict without it."""

from typing import Any

import numpy as np

__all__ = [
    "BaseEstimator",
    "ClassifierMixin",
    "MultiOutputMixin",
    "NotFittedError",
    "RegressorMixin",
    "check_labels",
    "validate_data",
]

try:
    from sklearn.base import BaseEstimator, ClassifierMixin, MultiOutputMixin, RegressorMixin
    from sklearn.exceptions import NotFittedError
    from sklearn.utils.multiclass import check_classification_targets as check_labels
    from sklearn.utils.validation import validate_data
except ImportError:
    BaseEstimator = type("BaseEstimator", (), {})
    ClassifierMixin = type("ClassifierMixin", (), {})
    MultiOutputMixin = type("MultiOutputMixin", (), {})
    RegressorMixin = type("RegressorMixin", (), {})
    NotFittedError = ValueError

    # The command checks the arrays too.
    def check_labels(y: Any) -> None:
        pass

    def validate_data(estimator: Any, x: Any, *y: Any, **checks: Any) -> Any:
        return (np.asarray(x), np.asarray(*y)) if y else np.asarray(x)
