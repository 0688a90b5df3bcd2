"""Settings for lit. Run it with -Dplugin=BUILD/lib/cohort/cohort-plugin.so; docs/plugin.md has the rest."""

import importlib
import os
import shlex
import sys
from pathlib import Path
from typing import Any

# lit runs this file with these two defined.
config: Any = globals()["config"]
lit_config: Any = globals()["lit_config"]

if "plugin" not in lit_config.params:
    lit_config.fatal("name the plugin, with -Dplugin=build/lib/cohort/cohort-plugin.so")
plugin = Path(lit_config.params["plugin"]).resolve()

config.name = "plugin"
config.test_format = importlib.import_module("lit.formats").ShTest()
config.suffixes = [".ll"]
config.test_source_root = str(Path(__file__).parent)
config.test_exec_root = str(plugin.parents[2] / "tests/plugin")
# opt, FileCheck, not and split-file are those beside lit.
tools = lit_config.params.get("tools", Path(sys.argv[0]).resolve().parent)
config.environment["PATH"] = f"{tools}{os.pathsep}{config.environment['PATH']}"

opt = f"opt -load-pass-plugin={shlex.quote(str(plugin))} -S"
config.substitutions += [
    ("%host", f"{opt} -mtriple=x86_64-unknown-linux-gnu"),
    ("%nvptx", f"{opt} -mtriple=nvptx64-nvidia-cuda"),
    ("%spirv", f"{opt} -mtriple=spirv64-unknown-unknown"),
    ("%opt", opt),
    ("%python", shlex.quote(sys.executable)),
]
