"""Runs the command: options become flags, arrays become files, and its messages become warnings and exceptions."""

import os
import re
import subprocess
import sys
import tempfile
import warnings
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

PACKAGE = Path(__file__).parent
PROGRAM = PACKAGE / "bin" / ("convspectra.exe" if os.name == "nt" else "convspectra")

# A list is written between commas, except for these flags, which are repeated.
REPEATED = {"kernel", "student", "pattern", "stage", "output"}
# These flags name a file, and so may be given an array. Those of the first set hold inputs.
INPUTS = {"data", "train", "test"}
FILES = INPUTS | {"targets", "train_targets", "test_targets", "test_diagonal"}


class Error(ValueError):
    """The command refused a request or its data, or failed. The text is the command's message."""


class ResultWarning(UserWarning):
    """A limit of a result, or a reason to doubt it."""


class Call:
    """One run of the command, with a private folder for the files that it reads and writes."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.messages: list[str] = []

    def file(self, name: str, value: Any) -> str:
        """Returns the path of a file that holds value, which is an array or already a path."""
        if is_path(value):
            return os.fsdecode(value)
        array = np.asarray(value)
        if array.dtype == object:  # as from a table of pandas
            array = np.array(array.tolist())
        if array.dtype == object or np.ma.is_masked(value):
            raise Error(f"{name} must be a dense array of numbers or labels, with no missing values")
        path = self.folder / f"{name}.npy"
        np.save(path, array, allow_pickle=False)
        return str(path)

    def flags(self, options: Mapping[str, Any]) -> Iterator[str]:
        """Yields the flags for some options. One that is None is left to the command."""
        for name, value in options.items():
            flag = "--" + name.replace("_", "-")
            if value is None:
                continue
            if name in FILES:
                yield f"{flag}={self.file(name, value)}"
            elif isinstance(value, bool | np.bool_):
                yield f"{flag}={str(value).lower()}"
            elif is_path(value):
                yield f"{flag}={os.fsdecode(value)}"
            elif callable(value):
                raise Error(f'{name} cannot be a function: compute its matrices, and give "precomputed" in its place')
            elif not isinstance(value, Iterable):
                yield f"{flag}={value}"
            elif name in REPEATED:
                yield from (f"{flag}={item}" for item in value)
            else:
                separator = "x" if name == "shape" else ","
                yield f"{flag}={separator.join(map(str, value))}"

    def run(self, command: str, options: Mapping[str, Any], output: str | None = None, **arguments: Any) -> Path:
        """Runs a subcommand on some files or arrays, and returns the path of its output, if it has one."""
        if options.get("shard") is not None:
            raise Error("a shard has no result to return: run the shards with the command, then give their store here")
        inputs = [*arguments.values(), *(options.get(name) for name in INPUTS)]
        if any(x is not None and not is_path(x) for x in inputs):
            options = {"keep": "all", **options}  # An array has no column of row numbers to leave out.
        path = self.folder / (output or "")
        words = [str(PROGRAM), command, *self.flags(options), *self.flags({"output": path if output else None})]
        words += ["--", *(self.file(name, x) for name, x in arguments.items() if x is not None)]

        status, text = execute(words)
        text = text.replace(f"{self.folder}{os.sep}", "")
        report, *failure = re.split(r"^convspectra: ", text, maxsplit=1, flags=re.MULTILINE)
        self.messages = report.splitlines()
        for line in self.messages:
            level, _, note = line.partition(": ")
            if level in ("note", "warning"):
                warnings.warn(note, ResultWarning, stacklevel=callers_level())
        if status != 0:
            raise Error(failure[0].strip() if failure else f"the command ended with status {status}\n{text}".strip())
        return path


@contextmanager
def call() -> Iterator[Call]:
    """Makes a Call, and removes its folder whatever happens."""
    with tempfile.TemporaryDirectory(prefix="convspectra-") as folder:
        yield Call(Path(folder))


def is_path(value: object) -> bool:
    return isinstance(value, str | bytes | os.PathLike)


def execute(words: list[str]) -> tuple[int, str]:
    """Returns a program's exit status and standard error. After Ctrl-C it stops the program, and waits for that."""
    with subprocess.Popen(
        words, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
    ) as process:
        try:
            _, stderr = process.communicate()
        except BaseException:
            process.terminate()  # Unlike a kill, this lets it remove the files that it has half written.
            process.wait()
            raise
    return process.returncode, stderr.decode(errors="replace")


def callers_level() -> int:
    """Returns the stack level of the first code outside this package, to which a warning is to point."""
    level, frame = 1, sys._getframe(1)
    while frame.f_back and Path(frame.f_code.co_filename).parent == PACKAGE:
        level, frame = level + 1, frame.f_back
    return level


def main() -> None:
    """Is the command `convspectra` that pip installs."""
    words = [str(PROGRAM), *sys.argv[1:]]
    if os.name == "nt":  # There, exec does not wait for the program.
        sys.exit(subprocess.call(words))
    os.execv(PROGRAM, words)
