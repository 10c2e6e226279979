"""Kernel ridge regression with scikit-learn's interface, by the command's fit and predict."""

from __future__ import annotations

import json
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _sklearn as sklearn
from ._command import call
from ._table import Table, read_table

if TYPE_CHECKING:
    from typing_extensions import Self

Floats = NDArray[np.float64]


class _KernelEstimator(sklearn.BaseEstimator):
    def __init__(
        self,
        kernel: str | Sequence[str] | None = None,
        *,
        ridge: float | str | None = None,
        time: float | None = None,
        center: bool | None = None,
        standardize: bool | None = None,
        shape: str | Sequence[int] | None = None,
        ranking: bool = False,
        threads: int | None = None,
    ) -> None:
        """The parameters are flags of `convspectra fit`, which chooses those that are None from the training data.

        Of several kernels, the best is fitted. With `ranking`, the table `ranking_` compares them.
        """
        self.kernel = kernel
        self.ridge = ridge
        self.time = time
        self.center = center
        self.standardize = standardize
        self.shape = shape
        self.ranking = ranking
        self.threads = threads

    def _is_precomputed(self) -> bool:
        return isinstance(self.kernel, str) and self.kernel == "precomputed"

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = self._is_precomputed()  # Cross-validation then splits the columns too.
        return tags

    def _fit(self, x: NDArray[Any], y: NDArray[Any], **options: Any) -> Self:
        for name in ("kernel", "ridge", "time", "center", "standardize", "shape", "threads"):
            options[name] = getattr(self, name)
        options |= {"train": x, "train_targets": y}
        self._refit: dict[str, Any] | None = None
        if self._is_precomputed():  # A matrix cannot be saved as a model, so each prediction repeats the fit.
            with call() as c:
                c.run("fit", options | {"test": x[:1]}, "table.json")
            self._refit = options | {"train": x.copy(), "train_targets": y.copy()}
            self.kernel_, self.messages_ = "precomputed", c.messages
            return self
        with call() as c:
            model, ranking = c.folder / "model.npz", c.folder / "ranking.json"
            c.run("fit", options | {"save": model, "ranking": ranking if self.ranking else None})
            with np.load(model) as arrays:
                header = json.loads(arrays["header"].item())
            self.model_: bytes = model.read_bytes()
            self.ranking_: Table | None = read_table(ranking) if self.ranking else None
        self.kernel_ = header["kernel"]
        self.ridge_: float | Floats = np.array(header["ridges"]) if header["ridges"] else float(header["ridge"])
        self.messages_ = c.messages
        return self

    def _predict(self, x: ArrayLike, **options: Any) -> Table:
        if not hasattr(self, "kernel_"):
            raise sklearn.NotFittedError(f"this {type(self).__name__} is not fitted yet: call fit first")
        x = sklearn.validate_data(self, x, reset=False, allow_nd=True)
        with call() as c:
            if self._refit:
                return read_table(c.run("fit", self._refit | options | {"test": x}, "table.json"))
            model = c.folder / "model.npz"
            model.write_bytes(self.model_)
            options |= {"shape": self.shape, "threads": self.threads}
            return read_table(c.run("predict", options, "table.json", model=model, x=x))


class KernelRegressor(sklearn.MultiOutputMixin, sklearn.RegressorMixin, _KernelEstimator):
    """Kernel ridge regression, of one target or several.

    After a fit, `kernel_` and `ridge_` are what was used, `messages_` is what the command
    printed, and `model_` holds the file that `fit --save` writes.
    """

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Fits the rows of a table, or signals or images with their channels last."""
        inputs, targets = sklearn.validate_data(
            self, X, y, ensure_min_samples=2, allow_nd=True, multi_output=True, y_numeric=True
        )
        self._target_shape = targets.shape[1:]
        return self._fit(inputs, targets)

    def predict(self, X: ArrayLike) -> Floats:
        """Returns the predictions, with the axes that the training targets had."""
        return self._columns(self._predict(X), "prediction")

    def predict_interval(self, X: ArrayLike, level: float) -> tuple[Floats, Floats]:
        """Returns the bounds between which a new observation falls with the probability `level`."""
        table = self._predict(X, interval=level)
        return self._columns(table, "low"), self._columns(table, "high")

    def predict_variance(self, X: ArrayLike) -> Floats:
        """Returns the posterior variance of the function, in the targets' units."""
        return self._columns(self._predict(X, variance=True), "variance")

    def _columns(self, table: Table, stem: str) -> Floats:
        values: Floats = np.column_stack([cells for name, cells in table.items() if name.partition("_")[0] == stem])
        return values.reshape(len(values), *self._target_shape)


class KernelClassifier(sklearn.ClassifierMixin, _KernelEstimator):
    """Kernel ridge regression on one-hot labels. It has the attributes of KernelRegressor, and `classes_`."""

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Fits the rows of a table, or signals or images with their channels last."""
        inputs, labels = sklearn.validate_data(self, X, y, ensure_min_samples=2, allow_nd=True)
        sklearn.check_labels(labels)
        # The command sees each label's place in classes_, so that labels keep their type.
        classes, places = np.unique(labels, return_inverse=True)
        self._fit(inputs, places, classify=True)
        self.classes_: NDArray[Any] = classes
        return self

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """Returns the class with the largest score."""
        places: NDArray[np.intp] = self._predict(X)["prediction"].astype(np.intp)
        return self.classes_[places]

    def decision_function(self, X: ArrayLike) -> Floats:
        """Returns a score for each of `classes_`. With two classes it is the second's less the first's."""
        table = self._predict(X, scores=True)
        scores: Floats = np.column_stack([table[f"score_{i}"] for i in range(len(self.classes_))])
        return scores[:, 1] - scores[:, 0] if len(self.classes_) == 2 else scores
