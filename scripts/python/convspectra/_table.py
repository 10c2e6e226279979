"""Reads the command's JSON tables."""

import json
import math
import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

# The cells that stand for numbers which JSON lacks.
SPECIAL = {None: math.nan, "NaN": math.nan, "Infinity": math.inf, "-Infinity": -math.inf, "unknown": math.inf}
# These columns hold counts, which may be too large for a float, and are then written as text.
COUNTS = {"P", "rank", "step", "multiplicity"}


class Table(dict[str, NDArray[Any]]):
    """The columns of a result by name, which pandas.DataFrame accepts.

    An empty cell is NaN, and an unknown error is infinite. `messages` has the command's
    summaries and notes, such as a fitted exponent or the defaults that it chose.
    """

    messages: list[str]


def read_table(path: Path, text_columns: Sequence[str] = ()) -> Table:
    content = json.loads(path.read_bytes())
    table = Table()
    table.messages = [message.replace(f"{path.parent}{os.sep}", "") for message in content["messages"]]
    for j, name in enumerate(content["columns"]):
        cells = [row[j] for row in content["rows"]]
        table[name] = np.array(cells) if name in text_columns else column(name, cells)
    return table


def column(name: str, cells: list[Any]) -> NDArray[Any]:
    if name in COUNTS | {"k"} and all(re.fullmatch(r"-?\d+", str(cell)) for cell in cells):
        counts = [int(cell) for cell in cells]
        return np.array(counts, dtype=np.int64 if max(counts, default=0) < 2**63 else object)
    if all(cell in SPECIAL or not isinstance(cell, str) for cell in cells):
        return np.array([SPECIAL.get(cell, cell) for cell in cells], dtype=float)
    return np.array([str(cell) for cell in cells])
