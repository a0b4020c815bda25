import os
from pathlib import Path

import pytest
from systems import fifo, posix

from codescan_render.core.errors import BadInput
from codescan_render.core.inputs import Asset, FileChanged, Inputs


@pytest.fixture
def file():
    Path("a").write_text("first")
    return Path("a")


def overwrite_keeping_the_time(file):
    before = file.stat()
    while file.stat().st_ctime_ns == before.st_ctime_ns:
        file.write_text("other")
        os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))


def replace(file):
    Path("b").write_text("other")
    Path("b").replace(file)


@pytest.mark.parametrize(
    "change",
    [pytest.param(overwrite_keeping_the_time, marks=posix), replace, Path.unlink, lambda file: file.write_text("x")],
)
def test_an_asset_never_gives_other_bytes_than_those_of_its_digest(file, change):
    asset = Asset.at(file)
    assert asset.read() == b"first"
    change(file)
    with pytest.raises(FileChanged, match=r"^a: it changed"):
        asset.read()
    assert not file.exists() or Asset.at(file).digest != asset.digest


def test_a_new_mode_or_link_or_working_directory_is_no_change(file, monkeypatch):
    asset = Asset.at(file)
    file.chmod(0o600)
    os.link(file, "b")
    monkeypatch.chdir("..")
    assert asset.read() == b"first"


def test_a_file_that_would_now_be_chosen_outdates_the_record(file):
    inputs = Inputs()
    inputs.asset(inputs.first_file([Path("preferred"), file, Path("last")]))
    Path("last").write_text("x")
    assert not inputs.outdated()
    Path("preferred").write_text("x")
    assert inputs.outdated() and Inputs(inputs).outdated()


def test_a_pipe_is_refused_without_waiting_for_it():
    fifo("pipe")
    with pytest.raises(BadInput, match="a pipe or a device"):
        Asset.at(Path("pipe"))
