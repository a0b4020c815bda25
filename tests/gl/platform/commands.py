"""Runs a command in a process of its own, since OpenGL reads its environment once."""

import os
import subprocess
import sys

from paths import ROOT

STILL = ["frame", "--script", "banknotes", "--at", "0.5", "--size", "160x90"]
UNOPTIMISED = "no_aos_sampling,nopt"
"""A GALLIVM_PERF for a process that draws little, with shaders that no other test can take from Mesa's cache.

It is the renderer's own, but that LLVM does not optimise them, which takes longer than all the drawing."""


def run(*arguments, before="", through=(), **environment):
    """Runs `before` and then the command line. A variable that is given as None is removed."""
    program = f"{before}\nfrom codescan_render.cli import main\nmain()"
    environment = os.environ | {"PYTHONPATH": str(ROOT)} | environment
    return subprocess.run(
        [*through, sys.executable, "-c", program, *arguments],
        env={name: str(value) for name, value in environment.items() if value is not None},
        capture_output=True,
        text=True,
    )
