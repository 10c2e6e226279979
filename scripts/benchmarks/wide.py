"""The baselines for wide inputs: Gram matrices by scikit-learn and NumPy, in float64.

Usage: wide.py KERNEL POINTS INPUTS. Prints the best time of three as JSON. The time
leaves out Python's start and imports.
"""

import json
import sys
import time
from collections.abc import Callable
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray
from sklearn.metrics.pairwise import euclidean_distances, rbf_kernel

Matrix: TypeAlias = NDArray[np.float64]
SIGMA, DEPTH = 30.0, 3


def gaussian(x: Matrix) -> Matrix:
    """Return exp(-|u - v|² / SIGMA²) between the rows."""
    k: Matrix = rbf_kernel(x, gamma=SIGMA**-2)
    return k


def laplacian(x: Matrix) -> Matrix:
    """Return exp(-|u - v| / SIGMA) between the rows."""
    k: Matrix = euclidean_distances(x)
    k *= -1 / SIGMA
    np.exp(k, out=k)
    return k


def ntk(x: Matrix) -> Matrix:
    """Return the tangent kernel of DEPTH layers of √2·ReLU, from one matrix product."""
    covariance = x @ x.T
    norms = np.sqrt(np.diag(covariance))
    scale = np.outer(norms, norms)
    cosine = np.clip(covariance / scale, -1, 1)
    tangent = cosine.copy()
    for _ in range(DEPTH):
        slope = 1 - np.arccos(cosine) / np.pi
        cosine = np.minimum(cosine * slope + np.sqrt(1 - cosine**2) / np.pi, 1)
        tangent *= slope
        tangent += cosine
    k: Matrix = tangent * scale
    return k


def main() -> None:
    """Time one kernel's matrix on uniform inputs."""
    kernels: dict[str, Callable[[Matrix], Matrix]] = {
        "gaussian": gaussian,
        "laplacian": laplacian,
        "ntk": ntk,
    }
    x = np.random.default_rng(1).random((int(sys.argv[2]), int(sys.argv[3])))
    times = []
    for _ in range(3):
        start = time.perf_counter()
        kernels[sys.argv[1]](x)
        times.append(time.perf_counter() - start)
    print(json.dumps({"Seconds": min(times)}))


if __name__ == "__main__":
    main()
