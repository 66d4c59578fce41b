import os
import subprocess
import sys
from dataclasses import dataclass

import pytest

from ontocarve.cli.main import main


@dataclass
class Outcome:
    code: int
    out: str
    err: str

    @property
    def rows(self):
        return [line.split("\t") for line in self.out.splitlines()[1:]]


@pytest.fixture
def ontocarve(service, tmp_path, monkeypatch, capfd):
    """Runs a command against the service, in this process, since a new one would mostly be importing."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ONTOCARVE_URL", service.url)
    monkeypatch.setenv("ONTOCARVE_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.delenv("ONTOCARVE_TOKEN", raising=False)

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["ontocarve", *map(str, arguments)])
        with pytest.raises(SystemExit) as ending:
            main()
        return Outcome(ending.value.code or 0, *capfd.readouterr())

    return run


class Alone:
    """Runs commands as processes, with no service to reach."""

    def __init__(self, folder):
        self.folder, self.cache = folder, folder / "cache"
        self.environment = os.environ | {
            "ONTOCARVE_CACHE_DIR": str(self.cache),
            # Settings of a user's real service, which a command on a file must not touch.
            "ONTOCARVE_URL": "no-scheme://",
            "ONTOCARVE_DATABASE_URL": f"sqlite:///{folder}/real.sqlite",
            "ONTOCARVE_DATA_DIR": str(folder / "real"),
            "ONTOCARVE_TOKEN": "real",
        }

    def start(self, *arguments, python=()):
        command = [sys.executable, *python, "-m", "ontocarve", *map(str, arguments)]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        return subprocess.Popen(command, cwd=self.folder, env=self.environment, text=True, **pipes)

    def finish(self, process):
        out, err = process.communicate(timeout=600)
        return Outcome(process.returncode, out, err)

    def __call__(self, *arguments, python=()):
        return self.finish(self.start(*arguments, python=python))


@pytest.fixture(scope="module")
def alone(tmp_path_factory):
    return Alone(tmp_path_factory.mktemp("alone"))
