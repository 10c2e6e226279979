"""Writes the NumPy files beside it. They were made with NumPy 2 on x86-64."""
import numpy as np

table = np.array([[1.5, 2, 0], [3, 4, 1]])
np.savez_compressed(
    "special.npz",
    bool=np.array([[True, False]]),
    half=np.array([[65504, 2.0**-24, -(2.0**-14)]], dtype="f2"),
    extremes=np.array([[-(2**63), 2**63 - 1]]),
    unsigned=np.array([[2**64 - 1]], dtype="u8"),
    vector=np.array([1.0, 2.0]),
    grey=np.zeros((2, 8, 8)),
    first=np.zeros((1, 3, 8, 8)),
    words=np.array(["café", "dog"]),
    bigwords=np.array(["café", "dog"], dtype=">U4"),
    bytes=np.array([b"cat", b"ox"]),
    nan=np.array([[1, 2], [3, np.nan]], dtype="f2"),
    inf=np.array([[1, np.inf], [3, 4]], order="F"),
    complex=np.array([1j]),
    object=np.array([None]),
    structured=np.zeros(2, dtype=[("a", "f8")]),
    dates=np.array(["2020-01-01"], dtype="datetime64[D]"),
    scalar=np.float64(1),
    empty=np.zeros((0, 3)),
    video=np.zeros((1, 2, 2, 2, 2)),
)
np.savez("split.npz", x_train=table[:, :2], y_train=["a", "b"], x_test=table[1:, :2], y_test=["b"])
np.savez("unnamed.npz", table[:, :2], table)
for version in 1, 2, 3:
    with open(f"version{version}.npy", "wb") as f:
        np.lib.format.write_array(f, np.asfortranarray(table), version=(version, 0))
