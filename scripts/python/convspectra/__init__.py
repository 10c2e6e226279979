"""Gram matrices, spectra, regression and learning curves of convolutional kernels.

Each function runs the subcommand of its name, and computes nothing itself. Its options are that subcommand's
flags, with `_` for `-`; `convspectra curve --help` lists those of curve. An option that names a file may be an array.
"""

import json
from collections.abc import Sequence
from os import PathLike
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._command import Error, ResultWarning, call, is_path
from ._table import Table, read_table

if TYPE_CHECKING:
    from ._estimators import KernelClassifier, KernelRegressor

__all__ = ["Error", "KernelClassifier", "KernelRegressor", "ResultWarning", "Table", "curve", "fit", "gram", "spectrum"]

Examples = ArrayLike | PathLike[str]


def gram(kernel: str, x: Examples, y: Examples | None = None, **options: Any) -> NDArray[np.float64]:
    """Returns a kernel's matrix between the examples of x and those of y, or of x again.

    The first axis counts the examples. Signals are (n, d, channels), and images (n, height, width, channels).
    """
    with call() as c:
        matrix: NDArray[np.float64] = np.load(c.run("gram", {"kernel": kernel, **options}, "gram.npy", x=x, y=y))
    return matrix


def spectrum(kernel: str | Sequence[str], **options: Any) -> Table:
    """Returns the eigenvalues of one kernel or several: at the degrees `k`, or on `data`, which may have `targets`."""
    if _lacks_targets(options, "data", "targets"):
        options["no_targets"] = True
    return _table("spectrum", {"kernel": kernel, **options})


def curve(**options: Any) -> Table:
    """Returns the test error of each `student` at some `sizes`: for a `teacher`, or on `data` with its `targets`."""
    if _lacks_targets(options, "data", "targets"):
        raise Error("give the `targets` of this data, or name their column with `target`")
    return _table("curve", options)


def fit(*, train: Examples, test: Examples, **options: Any) -> Table:
    """Fits `train` to its `train_targets`, and returns the predictions for `test`."""
    options |= {"train": train, "test": test}
    if _lacks_targets(options, "train", "train_targets"):
        raise Error("give `train_targets`, or name their column in `train` with `target`")
    if not options.get("classify"):
        return _table("fit", options)
    table = _table("fit", options, ["prediction"])
    labels = np.asarray(options.get("train_targets"))
    if labels.dtype.kind in "biuf":  # The command writes labels as text, with 1 and 0 for True and False.
        table["prediction"] = np.array([json.loads(label) for label in table["prediction"]], dtype=labels.dtype)
    return table


def _lacks_targets(options: dict[str, Any], inputs: str, targets: str) -> bool:
    """Reports whether an array of inputs comes with no targets. The command would take its last column for them."""
    is_array = options.get(inputs) is not None and not is_path(options[inputs])
    return is_array and options.get(targets) is None and options.get("target") is None


def _table(command: str, options: dict[str, Any], text_columns: Sequence[str] = ()) -> Table:
    with call() as c:
        return read_table(c.run(command, options, "table.json"), text_columns)


if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        # The estimators import scikit-learn, which takes a second.
        if name in ("KernelClassifier", "KernelRegressor"):
            from . import _estimators

            return getattr(_estimators, name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
