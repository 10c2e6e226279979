"""Writes types.npz, which was made with NumPy 2 on x86-64."""
import numpy as np

base = np.arange(24).reshape(2, 3, 2, 2)
types = {}
for code in ["i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "f2", "f4", "f8", "f16"]:
    values = {"i": base - 12, "u": base + 200, "f": (base - 12) / 4}[code[0]]
    for endian, mark in ("little", "<"), ("big", ">"):
        for order in "CF":
            types[f"{code} {endian} {order}"] = np.array(values, dtype=mark + code, order=order)
np.savez_compressed("types.npz", **types)
