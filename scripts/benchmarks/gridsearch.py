"""The baseline for fit's defaults: scikit-learn's Gaussian KernelRidge, tuned by grid search.

Usage: gridsearch.py TRAIN TEST, for tables with no header whose last column is the target.
Prints as JSON the test error over the test targets' variance, and the seconds of the
search, which leave out Python's start and imports.
"""

import json
import sys
import time

import numpy as np
from sklearn.kernel_ridge import KernelRidge
from sklearn.model_selection import GridSearchCV
from sklearn.preprocessing import StandardScaler


def main() -> None:
    """Tune on one table, and score on the other."""
    train, test = (np.loadtxt(path, delimiter=",") for path in sys.argv[1:3])
    start = time.perf_counter()
    scaler, mean = StandardScaler().fit(train[:, :-1]), train[:, -1].mean()
    grid = {
        "alpha": np.logspace(-6, 1, 8),
        "gamma": np.logspace(-2, 1, 7) / (train.shape[1] - 1),
    }
    search = GridSearchCV(KernelRidge(kernel="rbf"), grid, scoring="neg_mean_squared_error")
    search.fit(scaler.transform(train[:, :-1]), train[:, -1] - mean)
    seconds = time.perf_counter() - start
    predicted = search.predict(scaler.transform(test[:, :-1])) + mean
    error = np.mean((predicted - test[:, -1]) ** 2) / test[:, -1].var()
    print(json.dumps({"Seconds": seconds, "Error": error}))


if __name__ == "__main__":
    main()
