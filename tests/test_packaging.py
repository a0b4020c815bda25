"""The package is whole, however it is installed. Nothing here uses the network."""

import json
import os
import re
import shutil
import subprocess
import sys
import tomllib

import pytest
from paths import ROOT

from codescan_render.render.cache.keys import LIBRARIES

SHIPPED = ["codescan_render", "shaders", "shots"]
GIT = ["git", "-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"]
PIP = [sys.executable, "-m", "pip", "install", "--no-index", "--no-deps", "--no-build-isolation", "--no-compile"]
UNTRACKED = re.compile(r"__pycache__|\.DS_Store")
WHERE = "from codescan_render.core.resources import *; print(PACKAGE, SHADERS, SHIPPED_SCRIPTS, sep='\\n')"

pytestmark = pytest.mark.skipif(not shutil.which("git"), reason="This needs git.")


def call(*command, cwd=None):
    return subprocess.run(command, cwd=cwd, check=True, stdout=subprocess.PIPE, text=True).stdout


def python(site, *arguments):
    environment = os.environ | {"PYTHONPATH": str(site), "PYTHONDONTWRITEBYTECODE": ""}
    return subprocess.run([sys.executable, *arguments], env=environment, capture_output=True, text=True)


def files_in(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture(scope="module")
def checkout(tmp_path_factory):
    """A clone of the working tree, made as on a system that has no symbolic links."""
    origin, clone = tmp_path_factory.mktemp("origin"), tmp_path_factory.mktemp("checkout")
    for folder in SHIPPED:
        shutil.copytree(ROOT / folder, origin / folder, symlinks=True, ignore=shutil.ignore_patterns("__pycache__"))
    (origin / "out").mkdir()
    for name in "pyproject.toml", "README.md", ".gitignore", ".gitattributes", "out/.gitkeep":
        shutil.copy(ROOT / name, origin / name)
    for command in ["init"], ["-c", "core.compression=0", "add", "."], ["commit", "--message", "All"]:
        call(*GIT, *command, cwd=origin)
    call(*GIT, "clone", "--config", "core.symlinks=false", "--config", "core.autocrlf=true", origin, clone)
    return clone


def installed(kind, checkout, folder):
    if kind == "zip":
        call(
            *GIT, "archive", "-0", "--prefix=source/", "--output", source := folder / "source.zip", "HEAD", cwd=checkout
        )
    elif kind == "git":
        source = f"git+{checkout.as_uri()}"
    else:
        call(sys.executable, "-m", "hatchling", "build", "--target", kind, "--directory", folder / "dist", cwd=checkout)
        (source,) = (folder / "dist").iterdir()
    call(*PIP, "--no-cache-dir", "--target", folder / "site", source)
    return folder / "site"


def test_each_library_in_the_cache_key_is_one_that_a_fresh_install_has():
    required = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    assert set(LIBRARIES) <= {re.match(r"[\w-]+", requirement)[0] for requirement in required}


def test_a_checkout_keeps_its_folders_at_the_top_and_its_files_as_they_are(checkout):
    assert python(checkout, "-B", "-c", WHERE).stdout.splitlines() == [str(checkout / folder) for folder in SHIPPED]
    assert (checkout / "out").is_dir()
    for folder in SHIPPED:
        ours = {name: data for name, data in files_in(ROOT / folder).items() if not UNTRACKED.search(name)}
        assert (
            [name for name, data in files_in(checkout / folder).items() if ours.pop(name) != data] == list(ours) == []
        )


@pytest.mark.parametrize("kind", ["zip", "sdist", "git"])
def test_an_installed_package_holds_every_file(kind, checkout, tmp_path):
    package = installed(kind, checkout, tmp_path) / "codescan_render"
    wanted = files_in(checkout / "codescan_render")
    wanted |= {f"{folder}/{name}": data for folder in SHIPPED[1:] for name, data in files_in(checkout / folder).items()}
    found = files_in(package)
    assert [name for name in found.keys() | wanted.keys() if found.get(name) != wanted.get(name)] == []


def test_a_wheel_draws_and_doctor_is_not_ready_without_its_shaders_or_scripts(checkout, tmp_path):
    site = installed("wheel", checkout, tmp_path)
    package = site / "codescan_render"
    assert python(site, "-c", WHERE).stdout.splitlines() == [str(package / name) for name in ("", *SHIPPED[1:])]

    def doctor():
        done = python(site, "-m", "codescan_render", "doctor", "--json")
        report = json.loads(done.stdout)
        assert done.returncode == (3 if report["problems"] else 0)
        return report

    report = doctor()
    assert (report["problems"], report["text_layout"].split()[0]) == ([], "HarfBuzz")
    assert report["encoders"]["libx264"]
    (default,) = (device for device in report["devices"] if device["default"])
    assert default["fault"] is None and default["fps"] > 0

    # The trial, which has just passed whole, comes before the script is read. One film's frames will do for it now.
    for known in {*package.glob("films/*/known")} - {package / "films/banknotes/known"}:
        shutil.rmtree(known)
    (package / "shots").rename(tmp_path / "shots")
    assert "codescan" in " ".join(doctor()["problems"])
    (tmp_path / "shots").rename(package / "shots")
    shutil.rmtree(package / "shaders")
    (package / "shaders").mkdir()
    assert "shaders" in " ".join(doctor()["problems"])
