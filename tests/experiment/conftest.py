import pytest

from tests.experiment import toy


@pytest.fixture
def workspace(write, monkeypatch):
    """`workspace(name=source, ...)`: the toy task with these files in systems/, as the working folder."""

    def make(task=toy.TASK, **plugins):
        folder = write(toy.files(task) | {f"systems/{name}.py": source for name, source in plugins.items()})
        monkeypatch.chdir(folder)
        return folder

    return make
