"""A real `ontocarve serve` in its own process, for tests and benchmarks."""

import os
import socket
import subprocess
import sys
import time
from pathlib import Path

import httpx
import psutil


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def until(condition, seconds=120, pause=0.05):
    """The condition's first true value. Running out of time is a failure."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"not true within {seconds} s")
        time.sleep(pause)
    return value


class Service(httpx.Client):
    """A client that owns its server. Keywords are settings, such as `example=True` or `workers=0`."""

    def __init__(self, folder, *, command=(sys.executable, "-m", "ontocarve"), **settings):
        self.folder = Path(folder)
        self.command = list(command)
        self.settings = {"data_dir": self.folder / "data", "port": free_port()} | settings
        self.data_dir = Path(self.settings["data_dir"])
        self.url = f"http://127.0.0.1:{self.settings['port']}"
        self.log_file = self.folder / f"{self.settings['port']}.log"
        self.process = None
        headers = {"Authorization": f"Bearer {settings['token']}"} if "token" in settings else {}
        super().__init__(base_url=self.url, headers=headers, timeout=3700, trust_env=False)

    @property
    def environment(self):
        inherited = {name: value for name, value in os.environ.items() if not name.startswith("ONTOCARVE_")}
        return inherited | {f"ONTOCARVE_{name.upper()}": str(value) for name, value in self.settings.items()}

    def spawn(self, *arguments):
        """Starts `ontocarve ARGUMENTS` with this service's settings and log."""
        self.folder.mkdir(parents=True, exist_ok=True)
        with self.log_file.open("ab") as log:
            command = [*self.command, *arguments]
            return psutil.Popen(command, env=self.environment, cwd=self.folder, stdout=log, stderr=log)

    def start(self):
        self.process = self.spawn("serve")
        until(self._is_ready, 300)
        return self

    def stop(self):
        if self.process.poll() is None:
            self.process.terminate()
        try:
            return self.process.wait(60)
        except psutil.TimeoutExpired:
            self.process.kill()
            raise

    def run(self, *arguments):
        """Runs `ontocarve ARGUMENTS` to its end, with this service's settings."""
        command = [*self.command, *map(str, arguments)]
        return subprocess.run(command, env=self.environment, capture_output=True, text=True, timeout=600)

    def upload(self, content, **options):
        """The ready ontology for a path, bytes or text. It is not embedded unless `embed` says so."""
        if isinstance(content, Path):
            content = content.read_bytes()
        reply = self.post(
            "/v1/ontologies", content=content, params={"embed": "false", "wait": 3600} | options
        )
        assert reply.status_code == 201, reply.text
        return reply.json()

    def create(self, path, **body):
        """POSTs a slow resource, and returns it ready."""
        reply = self.post(path, json=body, params={"wait": 3600})
        assert reply.status_code == 201, reply.text
        return reply.json()

    def ask(self, path, **body):
        reply = self.post(path, json=body)
        assert reply.status_code == 200, reply.text
        return reply.json()

    def _is_ready(self):
        assert self.process.poll() is None, self.log_file.read_text()
        try:
            return self.get("/readyz").status_code == 200
        except httpx.TransportError:
            return False

    def __enter__(self):
        super().__enter__()
        try:
            return self.start()
        except BaseException:
            self.stop()
            raise

    def __exit__(self, *details):
        self.stop()
        super().__exit__(*details)
