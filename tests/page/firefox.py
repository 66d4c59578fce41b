"""The system's Firefox, over WebDriver BiDi. Playwright drives only its own build."""

import json
import shutil
import subprocess
from contextlib import contextmanager
from itertools import count

import pytest
from websockets.sync.client import connect

from tests.running import free_port, until


@contextmanager
def firefox(folder):
    program = shutil.which("firefox-esr") or shutil.which("firefox") or pytest.skip("Firefox is not on PATH")
    # Without names to look up, it cannot call its maker's servers.
    (folder / "user.js").write_text('user_pref("network.dns.disabled", true);')
    port, log = free_port(), folder / "firefox.log"
    command = [program, "--headless", "--no-remote", "--profile", folder, f"--remote-debugging-port={port}"]
    with log.open("w") as out, subprocess.Popen(command, stdout=out, stderr=out) as process:
        try:
            until(lambda: "BiDi listening" in log.read_text())
            with connect(f"ws://127.0.0.1:{port}/session", proxy=None) as socket:
                yield Firefox(socket)
        finally:
            process.terminate()


class Firefox:
    def __init__(self, socket):
        self._socket, self._ids = socket, count()
        self._call("session.new", capabilities={})
        self._tab = self._call("browsingContext.getTree")["contexts"][0]["context"]

    def open(self, url):
        self._call("browsingContext.navigate", context=self._tab, url=url, wait="complete")

    def text(self, selector):
        return self._await(selector, ".textContent")

    def click(self, selector):
        self._await(
            selector, ".scrollIntoView({block: 'center'}) ?? document.querySelector(selector) !== null"
        )
        x, y = (round(self._await(selector, f".getBoundingClientRect().{side}")) + 4 for side in "xy")
        steps = [
            {"type": "pointerMove", "x": x, "y": y},
            *({"type": f"pointer{way}", "button": 0} for way in ("Down", "Up")),
        ]
        self._perform("pointer", steps)

    def type(self, keys):
        self._perform("key", [{"type": f"key{way}", "value": key} for key in keys for way in ("Down", "Up")])

    def _await(self, selector, reading):
        expression = f"((selector) => document.querySelector(selector)?{reading})({json.dumps(selector)})"
        request = {"expression": expression, "target": {"context": self._tab}, "awaitPromise": False}
        return until(lambda: self._call("script.evaluate", **request)["result"].get("value"))

    def _perform(self, device, actions):
        self._call(
            "input.performActions",
            context=self._tab,
            actions=[{"type": device, "id": device, "actions": actions}],
        )

    def _call(self, method, **params):
        self._socket.send(json.dumps({"id": next(self._ids), "method": method, "params": params}))
        reply = json.loads(self._socket.recv(120))
        assert reply["type"] == "success", reply
        return reply["result"]
