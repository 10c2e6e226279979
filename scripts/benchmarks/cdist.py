"""The PyTorch baseline: the Gram matrix of conv:s=3,sigma=3 at d = 9, in float64.

Usage: cdist.py POINTS THREADS. Prints the best time of three as JSON.

It is written to be fast. Rows go in blocks that stay in cache, each block takes
one call of cdist, the arithmetic is in place, and only one triangle is computed.
"""

import json
import sys
import time

import torch

DIM, FILTER, SIGMA, BLOCK = 9, 3, 3.0, 8


def gram(x: torch.Tensor) -> torch.Tensor:
    """Return the mean of exp(-|u - v| / SIGMA) over the circular patches of two rows."""
    n = len(x)
    wrapped = torch.cat([x, x[:, : FILTER - 1]], dim=1)
    patches = wrapped.unfold(1, FILTER, 1).reshape(n * DIM, FILTER) / SIGMA
    k = torch.zeros(n, n, dtype=x.dtype)
    for i in range(0, n, BLOCK):
        rest = patches[i * DIM :]
        terms = torch.cdist(rest[: BLOCK * DIM], rest).neg_().exp_()
        rows = terms.view(-1, DIM, len(rest)).sum(1)
        k[i : i + BLOCK, i:] = rows.view(len(rows), -1, DIM).sum(2) / DIM**2
    return k.triu() + k.triu(1).T


def main() -> None:
    """Check one entry against the definition, and time the matrix."""
    points, threads = int(sys.argv[1]), int(sys.argv[2])
    torch.set_num_threads(threads)
    torch.manual_seed(1)
    x = torch.rand(points, DIM, dtype=torch.float64)
    times = []
    for _ in range(3):
        start = time.perf_counter()
        k = gram(x)
        times.append(time.perf_counter() - start)

    entry = sum(
        float((-(x[-1].roll(-i) - x[0].roll(-j))[:FILTER].norm() / SIGMA).exp())
        for i in range(DIM)
        for j in range(DIM)
    )
    if abs(float(k[-1, 0]) - entry / DIM**2) > 1e-8:
        sys.exit("the baseline's matrix is wrong")
    print(json.dumps({"Seconds": min(times)}))


if __name__ == "__main__":
    main()
