"""Compiles the command, and puts it in the wheel."""

import os
import shutil
import subprocess
import sysconfig
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class CommandHook(BuildHookInterface):  # type: ignore[type-arg]  # Its parameters differ between releases.
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        checkout = Path(self.root).parent.parent
        if not (checkout / "scripts" / "convspectra").is_dir():
            raise RuntimeError("the wheel is built from the command's source: run pip on scripts/python in a clone")
        if version == "editable":
            raise RuntimeError("an editable install would lack the command: install without --editable")
        if shutil.which("go") is None:
            raise RuntimeError("building convspectra needs Go 1.26 or later on the PATH; a built wheel does not")

        self.folder = tempfile.TemporaryDirectory()
        name = "convspectra" + (sysconfig.get_config_var("EXE") or "")
        program = Path(self.folder.name, name)
        subprocess.run(
            ["go", "build", "-ldflags=-s", "-o", program, "./scripts/convspectra"],
            cwd=checkout,
            env=os.environ | {"CGO_ENABLED": "0", "GOWORK": "off"},
            check=True,
        )
        build_data["force_include"][str(program)] = f"convspectra/bin/{name}"
        build_data["extra_metadata"][str(checkout / "LICENSE")] = "LICENSE"
        # The wheel suits any Python 3, on this system and processor.
        build_data["pure_python"] = False
        build_data["tag"] = "py3-none-" + sysconfig.get_platform().replace("-", "_").replace(".", "_")

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self.folder.cleanup()
