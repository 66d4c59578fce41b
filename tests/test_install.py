"""A wheel and a git URL each install into a new environment outside the checkout, and do the main job."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from ontocarve import __version__
from tests.running import Service

# It fills a second environment from its cache in seconds, where pip takes minutes.
pytest.importorskip("uv")

ROOT = Path(__file__).parents[1]
DOCKERFILE = (ROOT / "Dockerfile").read_text()


def uv(*arguments):
    subprocess.run([sys.executable, "-m", "uv", "--quiet", *arguments], check=True)


def wheel(folder):
    """Built from only what the Dockerfile copies, so that its list is checked too."""
    source = folder / "source"
    source.mkdir()
    for names in re.findall(r"^COPY (?!--from)(.*) \S+$", DOCKERFILE, re.MULTILINE):
        for name in names.split():
            (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(ROOT / name, source / name)
    uv("build", "--wheel", "--out-dir", folder, source)
    return next(folder.glob("*.whl"))


def git_url(folder):
    return f"ontocarve @ git+{ROOT.as_uri()}"


@pytest.mark.parametrize("package", [wheel, git_url])
def test_an_installed_copy_goes_from_seed_to_module(tmp_path, package):
    environment = tmp_path / "environment"
    uv("venv", "--python", sys.executable, environment)
    uv("pip", "install", "--python", environment, package(tmp_path))
    with Service(tmp_path, command=[environment / "bin" / "ontocarve"], example=True) as service:
        assert service.run("--version").stdout == f"ontocarve {__version__}\n"
        module = service.create("/v1/ontologies/example/modules", seeds=["Football"])
        assert "FootballPlayer" in service.get(f"/v1/fragments/{module['id']}/content").text
        assert service.get("/").status_code == 200


def test_the_image_does_not_run_as_root():
    assert re.findall(r"^USER (\S+)", DOCKERFILE.rpartition("\nFROM ")[2], re.MULTILINE) == ["ontocarve"]
