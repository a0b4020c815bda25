import pytest
from render.card import InProcessCrew


@pytest.fixture
def in_process(monkeypatch):
    monkeypatch.setattr("codescan_render.render.film.LocalCrew", InProcessCrew)


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
