"""The functions, against NumPy and closed forms. The tests run on the installed wheel."""

import math
import os
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from numpy.typing import NDArray

import convspectra

X, Z = np.split(np.random.default_rng(1).normal(size=(50, 4)), [40])


def laplace(a: NDArray[Any], b: NDArray[Any]) -> NDArray[Any]:
    return np.asarray(np.exp(-np.linalg.norm(a[:, None] - b, axis=2) / 4))


@pytest.fixture(autouse=True)
def leaves_no_file(tmp_path_factory: pytest.TempPathFactory, monkeypatch: pytest.MonkeyPatch) -> Iterator[None]:
    folder = tmp_path_factory.mktemp("temporary files")
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    yield
    assert list(folder.iterdir()) == []


def test_gram() -> None:
    assert_allclose(convspectra.gram("fc:sigma=4", X), laplace(X, X), rtol=1e-12)
    assert_allclose(convspectra.gram("fc:sigma=4", Z, X), laplace(Z, X), rtol=1e-12)


@pytest.mark.parametrize(
    "x",
    [
        np.asfortranarray(X.astype("float32")),
        X[::2, ::-1],
        (X > 0).tolist(),
        pd.DataFrame({"a": X[:, 0], "b": X[:, 1] > 0}),
        np.column_stack([np.arange(40), X]),  # The command would take this column of a file for row numbers.
    ],
)
def test_kinds_of_array(x: Any) -> None:
    values = np.asarray(x, dtype=float)
    assert_allclose(convspectra.gram("fc:sigma=4", x), laplace(values, values), rtol=1e-12)


def test_images_and_files(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    images = X.reshape(-1, 2, 2, 1)
    by_pixel = np.mean([laplace(X[:, [i]], X[:, [i]]) for i in range(4)], axis=0)
    assert_allclose(convspectra.gram("local:s=1,sigma=4", images), by_pixel, rtol=1e-12)
    assert_allclose(convspectra.gram("local:s=1,sigma=4", X, shape=(2, 2, 1)), by_pixel, rtol=1e-12)
    monkeypatch.chdir(tmp_path)
    np.save("-x.npy", images)
    assert_allclose(convspectra.gram("local:s=1,sigma=4", Path("-x.npy"), rows=5), by_pixel[:5, :5], rtol=1e-12)


@pytest.mark.filterwarnings("ignore:.*not resolved")  # The zeros are rounding errors.
def test_spectrum() -> None:
    # This kernel is x·y/3. Its trace, 1/3, is shared by the three harmonics of degree 1.
    table = convspectra.spectrum("gpk[dense]", zeta=3, k=range(3))
    assert_allclose(table["eigenvalue"], [0, 1 / 9, 0], atol=1e-14)
    frame = pd.DataFrame(table)
    assert frame["k"].tolist() == [0, 1, 2] and frame["multiplicity"].tolist() == [1, 3, 5]
    assert [table[name].dtype.kind for name in ("k", "eigenvalue", "multiplicity", "error")] == list("ifif")


def test_lists_and_text_columns(tmp_path: Path) -> None:
    kernels = ["cntk:depth=2,q=2", "cgpk:depth=2,q=2"]
    table = convspectra.spectrum(kernels, k=["1:0", "1:1"], output=tmp_path / "plot.svg")
    assert table["kernel"].tolist() == [kernels[0]] * 2 + [kernels[1]] * 2
    assert table["k"].tolist() == ["1:0", "1:1"] * 2
    assert "<svg" in (tmp_path / "plot.svg").read_text()


def test_multiplicities_stay_exact() -> None:
    table = convspectra.spectrum("ntk:depth=2", zeta=100, k=[1, 40])
    assert table["multiplicity"].tolist() == [100, math.comb(139, 40) - math.comb(137, 38)]


def test_spectrum_of_data() -> None:
    table = convspectra.spectrum("fc:sigma=4", data=X, targets=X[:, 0])
    assert_allclose(table["eigenvalue"], np.linalg.eigvalsh(laplace(X, X) / len(X))[::-1], rtol=1e-9)


def test_curve() -> None:
    request: dict[str, Any] = {
        "teacher": "fc",
        "student": "fc",
        "domain": "sphere",
        "dim": 6,
        "sizes": np.array([64, 128]),
    }
    table = convspectra.curve(**request, predict=True)
    assert table["P"].tolist() == [64, 128]
    assert_allclose(table["predicted"], table["error"], rtol=0.1)
    assert any("slope" in message for message in table.messages)
    single = convspectra.curve(**request, predict=False, trials=1, time=[10, math.inf], seed=None)
    assert "predicted" not in single and np.isnan(single["stderr"]).all()
    assert single["time"].tolist() == [10, 10, math.inf, math.inf]


def test_fit_of_a_precomputed_kernel() -> None:
    y = np.sin(X[:, 0])
    table = convspectra.fit(
        kernel="precomputed", train=laplace(X, X), train_targets=y, test=laplace(Z, X), ridge=0.01, center=False
    )
    assert_allclose(
        table["prediction"], laplace(Z, X) @ np.linalg.solve(laplace(X, X) + 0.4 * np.eye(40), y), rtol=1e-9
    )


@pytest.mark.parametrize("pair", [(3, -7), (True, False), (0.5, 2.0), (np.float32(0.1), np.float32(1e30))])
def test_numeric_labels_keep_their_type(pair: tuple[float, float]) -> None:
    labels = np.where(X[:, 0] > 0, *pair)
    table = convspectra.fit(kernel="fc:sigma=4", train=X, train_targets=labels, test=X, classify=True, ridge=0)
    assert table["prediction"].dtype == labels.dtype and table["prediction"].tolist() == labels.tolist()


def test_an_arrays_last_column_is_no_target() -> None:
    eigenvalues = np.linalg.eigvalsh(np.exp(-np.linalg.norm(X[:, None] - X, axis=2) / 4) / len(X))[::-1]
    assert np.allclose(convspectra.spectrum("fc:sigma=4", data=X)["eigenvalue"], eigenvalues, rtol=1e-9, atol=0)
    with pytest.raises(convspectra.Error, match="targets"):
        convspectra.curve(student="fc", data=X)
    with pytest.raises(convspectra.Error, match="train_targets"):
        convspectra.fit(train=X, test=X)


def test_labels_stay_text() -> None:
    labels = np.where(X[:, 0] > 0, "unknown", "Infinity")
    table = convspectra.fit(kernel="fc:sigma=4", train=X, train_targets=labels, test=X, classify=True, ridge=0)
    assert table["prediction"].tolist() == labels.tolist()


def test_errors_have_the_commands_message() -> None:
    with pytest.raises(convspectra.Error, match="rleu") as caught:
        convspectra.spectrum("ntk[dense rleu dense]", k=1)
    script = Path(convspectra.__file__).parent.parent / "bin" / "convspectra"  # where pip install --target puts it
    run = subprocess.run(
        [script, "spectrum", "--kernel=ntk[dense rleu dense]", "--k=1"], capture_output=True, text=True, check=False
    )
    assert (run.returncode, run.stderr) == (2, f"convspectra: {caught.value}\n")

    with pytest.raises(convspectra.Error, match="unknown flag --zetta"):
        convspectra.spectrum("ntk:depth=2", k=1, zetta=3)
    with pytest.raises(convspectra.Error, match=r"^x\.npy.*row 2"):
        convspectra.gram("fc:sigma=1", np.array([[1, 2], [math.nan, 3]]))
    for missing in (np.array([[1, None]]), np.ma.masked_less(X, 0)):
        with pytest.raises(convspectra.Error, match="missing values"):
            convspectra.gram("fc:sigma=1", missing)
    with pytest.raises(convspectra.Error, match="no result"):
        convspectra.gram("fc:sigma=1", X, shard="0/2", store="unused")


def test_notes_become_warnings() -> None:
    with pytest.warns(convspectra.ResultWarning, match="not resolved") as caught:
        convspectra.spectrum("gpk[dense erf dense]", k="0..200")
    assert caught[0].filename == __file__


def test_interrupt_stops_the_command(tmp_path: Path) -> None:
    folder, store = tmp_path / "temporary", tmp_path / "store"
    folder.mkdir()
    endless = f"""
import signal, convspectra
signal.signal(signal.SIGINT, signal.default_int_handler)  # A job in the background starts with it ignored.
convspectra.curve(teacher="fc", student="fc", dim=5, trials=10**5, threads=1, store={str(store)!r})
"""
    python = subprocess.Popen(
        [sys.executable, "-c", endless],
        env=os.environ | {"TMPDIR": str(folder)},
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
    )
    try:
        while not any(path.is_file() for path in store.rglob("*")):
            assert python.poll() is None
            time.sleep(0.02)
        assert list(folder.iterdir()) != []
        python.send_signal(signal.SIGINT)  # to Python alone, which must pass it on
        assert "KeyboardInterrupt" in python.communicate(timeout=60)[1]
    finally:
        try:
            os.killpg(python.pid, signal.SIGKILL)
            pytest.fail("the command is still running")
        except ProcessLookupError:
            pass
    assert list(folder.iterdir()) == []
