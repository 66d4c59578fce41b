"""A throwaway PostgreSQL server, for tests and benchmarks."""

import os
import secrets
import shutil
import subprocess
import tempfile
from collections.abc import Callable
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import psutil
import psycopg

from tests.running import free_port


def postgres_programs():
    """The folder of initdb and pg_ctl. Debian keeps them off the PATH."""
    found = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    return found and Path(found).parent


@dataclass(frozen=True)
class Postgres:
    url: str
    control: Callable[..., None]
    """Runs pg_ctl with these arguments."""
    folder: Path

    @contextmanager
    def stopped(self):
        self.control("stop", "--mode", "fast")
        try:
            yield
        finally:
            self.control("start")

    @contextmanager
    def frozen(self):
        server = psutil.Process(int((self.folder / "data/postmaster.pid").read_text().split()[0]))
        server.suspend()
        processes = [*server.children(), server]
        try:
            for process in processes:
                process.suspend()
            yield
        finally:
            for process in processes:
                process.resume()

    def new_database(self):
        name = f"db_{secrets.token_hex(4)}"
        with psycopg.connect(f"{self.url}/postgres", autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return f"{self.url}/{name}"


@contextmanager
def running_postgres():
    # PostgreSQL refuses to run as root.
    user = "postgres" if os.geteuid() == 0 else None
    port = free_port()
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)

        def run(program, *arguments):
            command = [postgres_programs() / program, "--pgdata", "data", *arguments]
            subprocess.run(command, cwd=folder, user=user, check=True, stdout=subprocess.DEVNULL)

        run(
            "initdb",
            "--auth",
            "trust",
            "--username",
            "ontocarve",
            "--encoding",
            "UTF8",
            "--no-locale",
            "--no-sync",
        )
        control = partial(run, "pg_ctl", "--log", "log", "--options", f"-p {port} -h 127.0.0.1 -k {folder}")
        control("start")
        try:
            yield Postgres(f"postgresql://ontocarve@127.0.0.1:{port}", control, Path(folder))
        finally:
            control("stop", "--mode", "immediate")
