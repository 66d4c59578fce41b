"""Each way to install does the main job outside the checkout: a wheel, a git URL and the image."""

import os
import platform
import re
import shutil
import ssl
import subprocess
import tomllib
from pathlib import Path

import psutil
import pytest

from ontocarve import __version__
from tests.running import Service, free_port

ROOT = Path(__file__).parents[1]
DOCKERFILE = (ROOT / "Dockerfile").read_text()
EXAMPLE = "/v1/ontologies/example"
LIBRARY = """
import sys, ontocarve
from ontocarve.example import EXAMPLE
leisure = ontocarve.load(EXAMPLE)
assert [term.label for term in leisure.rank(seeds=["football"], limit=20)][0] == "football"
for make in (leisure.carve, leisure.module):
    fragment = make(seeds=["football"], size=20)
    assert fragment.counts.classes and fragment.guarantee
    fragment.save("football.owl")
assert not {"fastapi", "uvicorn", "dbos", "sqlalchemy", "app", "workers"} & set(sys.modules)
"""


def run(*command, **options):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, **options).stdout.strip()


def uv(*arguments):
    return run(pytest.importorskip("uv").find_uv_bin(), *arguments)


def installed(folder, python, *arguments):
    """The programs of a new environment."""
    uv("venv", "--quiet", "--python", python, folder / "environment")
    uv("pip", "install", "--quiet", "--python", folder / "environment", *arguments)
    return folder / "environment" / "bin"


def do_the_main_job(service):
    assert service.head("/").status_code == 200
    assert service.ask(f"{EXAMPLE}/rank", seeds=["Football"], limit=3)["items"][0]["label"] == "football"
    module = service.create(f"{EXAMPLE}/modules", seeds=["Football"])
    assert "FootballPlayer" in service.get(f"/v1/fragments/{module['id']}/content?format=ttl").text
    assert service.create(f"{EXAMPLE}/interpolants", seeds=["Football"])["counts"]["logical_axioms"]
    assert service.create(f"{EXAMPLE}/committees", features=["City"])["features"][0]["members"]


def use_every_door(folder, programs):
    with Service(folder, command=[programs / "ontocarve"], example=True) as service:
        do_the_main_job(service)
        assert service.run("--version").stdout == f"ontocarve {__version__}\n"
        assert service.get("/openapi.json").json()["paths"]
        found = service.run("search", "footb", "--url", service.url, "--ontology", "example")
        assert "football" in found.stdout, found.stderr
        owl2vec = service.post(f"{EXAMPLE}/embeddings?wait=600", json={"model": "owl2vec", "walks": 1})
    run(programs / "python", "-c", LIBRARY, cwd=folder, env=os.environ | {"ONTOCARVE_CACHE_DIR": str(folder)})
    return owl2vec.json()


@pytest.mark.slow
def test_a_wheel_works_on_the_oldest_python_and_the_lowest_versions(tmp_path):
    source = tmp_path / "source"
    source.mkdir()
    # Only what the Dockerfile copies, so that nothing built earlier is packed.
    for name in " ".join(re.findall(r"^COPY (?!--from)(.*) \S+$", DOCKERFILE, re.MULTILINE)).split():
        (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(ROOT / name, source / name)
    uv("build", "--quiet", "--wheel", "--out-dir", tmp_path, source)
    lowest = ["--resolution", "lowest-direct", "--requirements", source / "pyproject.toml"]
    programs = installed(tmp_path, "3.11", *lowest, next(tmp_path.glob("*.whl")))
    assert use_every_door(tmp_path, programs)["status"] == "ready"


@pytest.mark.slow
def test_a_git_url_works_on_the_newest_python_but_for_gensims_models(tmp_path):
    python = os.environ.get("ONTOCARVE_NEWEST_PYTHON", "3.14")
    owl2vec = use_every_door(tmp_path, installed(tmp_path, python, f"ontocarve @ git+{ROOT.as_uri()}"))
    assert (owl2vec["code"], "needs gensim" in owl2vec["detail"]) == ("model_unavailable", True)


@pytest.mark.slow
def test_the_image_serves_as_a_user_other_than_root(tmp_path, request):
    if not (shutil.which("buildah") and shutil.which("mmdebstrap") and os.geteuid() == 0):
        pytest.skip("needs buildah, mmdebstrap and root")
    buildah = [
        "buildah",
        "--storage-driver=overlay",
        f"--root={tmp_path}/images",
        f"--runroot={tmp_path}/run",
    ]
    request.addfinalizer(lambda: (run(*buildah, "rm", "--all"), run(*buildah, "rmi", "--all")))

    # A base like the official one, made of Debian's packages so that no image registry is needed.
    packages = "--include=python3-venv,python-is-python3,passwd,ca-certificates"
    release = platform.freedesktop_os_release()["VERSION_CODENAME"]
    base = run(*buildah, "from", "scratch")
    run("mmdebstrap", "--quiet", "--variant=apt", packages, release, run(*buildah, "mount", base))
    trusted = ssl.get_default_verify_paths().cafile
    run(*buildah, "copy", base, trusted, "/etc/trusted.pem")
    run(*buildah, "config", "--env=SSL_CERT_FILE=/etc/trusted.pem", "--env=PIP_CERT=/etc/trusted.pem", base)
    run(*buildah, "commit", "--quiet", "--rm", base, "base")

    cache = f"--volume={uv('cache', 'dir')}:/root/.cache/uv"
    run(
        *buildah,
        "bud",
        "--isolation=chroot",
        "--pull-never",
        "--build-arg=BASE=base",
        cache,
        "-t",
        "ours",
        ROOT,
    )
    inside = [*buildah, "run", "--isolation=chroot"]
    container = run(*buildah, "from", "--pull-never", "ours")
    assert run(*inside, container, "id", "--user", "--name") == "ontocarve"
    settings = {"port": free_port(), "host": "127.0.0.1", "token": "secret", "example": True}
    variables = [f"--env=ONTOCARVE_{name.upper()}={value}" for name, value in settings.items()]
    with Service(tmp_path, command=[*inside, *variables, container, "ontocarve"], **settings) as service:
        processes = service.process.children(recursive=True)
        do_the_main_job(service)
    assert not psutil.wait_procs(processes, timeout=60)[1]


def test_the_manual_gives_every_dependencys_licence():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    required = project["dependencies"] + project["optional-dependencies"]["encoder"]
    listed = re.findall(r"`([\w-]+)`", (ROOT / "docs" / "licences.md").read_text())
    assert {re.match(r"[\w-]+", each)[0].lower() for each in required} - set(listed) == set()
