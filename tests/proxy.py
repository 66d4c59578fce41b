"""nginx in front of a service, under a sub-path."""

import shutil
import socket
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.running import free_port, until

CONFIGURATION = """
daemon off; master_process off; pid nginx.pid; events {{}}
http {{
    access_log off; client_max_body_size 0;
    client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .; uwsgi_temp_path .; scgi_temp_path .;
    server {{
        listen 127.0.0.1:{port} {tls};
        location {prefix}/ {{
            proxy_pass {upstream};
            proxy_set_header X-Forwarded-Host $http_host;
            proxy_set_header X-Forwarded-Proto $scheme;
            proxy_set_header X-Forwarded-Prefix {prefix};
        }}
    }}
}}
"""
CERTIFICATE = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -keyout key.pem -out cert.pem"


@contextmanager
def reverse_proxy(service, prefix, *, strips=True, tls=False):
    """Gives the address of the service through it."""
    nginx = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin") or pytest.skip("no nginx")
    port = free_port()

    def is_listening():
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    with tempfile.TemporaryDirectory() as folder:
        if tls:
            subprocess.run(CERTIFICATE.split(), cwd=folder, check=True, capture_output=True)
        keys = "ssl; ssl_certificate cert.pem; ssl_certificate_key key.pem" * tls
        text = CONFIGURATION.format(port=port, tls=keys, prefix=prefix, upstream=service.url + "/" * strips)
        Path(folder, "nginx.conf").write_text(text)
        with subprocess.Popen([nginx, "-p", folder, "-c", "nginx.conf", "-e", "stderr"]) as process:
            try:
                until(is_listening, 20)
                yield f"http{'s' * tls}://127.0.0.1:{port}{prefix}"
            finally:
                process.terminate()
