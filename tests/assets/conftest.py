import pytest
from assets.making import H264, encode, numbered


@pytest.fixture(scope="session")
def counting(tmp_path_factory):
    """Two seconds at 25 fps, with a key frame every ten."""
    path = tmp_path_factory.mktemp("clips") / "counting.mp4"
    return encode(path, numbered(50), f"{H264} -g 10 -sc_threshold 0 -movflags faststart")
