"""A Python process of our own, which its parent talks to through a pair of pipes.

On Windows, `sys.executable` in a virtual environment is a launcher, and the interpreter is the launcher's child. So
what is done to the process's id may not reach the interpreter: a child is paused and ended through its pipes.
"""

import os
import subprocess
import sys
from typing import IO


def start_child(module: str, **environment: str) -> "subprocess.Popen[bytes]":
    """Starts `python -m module`. multiprocessing is not used, since it would run the caller's main script again."""
    # In a process group of its own, a child leaves Ctrl-C to its parent. Each system reads one of the two options.
    return subprocess.Popen(
        [sys.executable, "-P", "-m", module],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)} | environment,
        process_group=0,
        creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
    )


def take_pipes() -> tuple[IO[bytes], IO[bytes]]:
    """Returns a child's pipes from and to its parent, and leaves the null device as its standard input and output.

    A library that prints can then spoil no message. One that probes its standard input as it loads, as SciPy's Fortran
    runtime does, would otherwise hang on Windows for as long as another thread was reading the pipe.
    """
    pipes = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nowhere = os.open(os.devnull, os.O_RDWR)
    for standard in 0, 1:
        os.dup2(nowhere, standard)
    return pipes
