import os
from pathlib import Path

import platformdirs
import pytest

DATA = Path(__file__).parent / "data"

# Compiled shaders are shared among tests and runs; nothing else in the user's cache folder is.
os.environ.setdefault("MESA_SHADER_CACHE_DIR", str(platformdirs.user_cache_path()))


@pytest.fixture(autouse=True)
def own_cache(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
