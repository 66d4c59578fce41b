"""ROBOT's command, from the jar that ONTOCARVE_ROBOT_JAR names. It follows imports, so give it none."""

import os
import subprocess

import pytest

from tests.oracles.owlapi import LIGHT_JVM


def robot(folder, *arguments):
    jar = os.environ.get("ONTOCARVE_ROBOT_JAR") or pytest.skip("ONTOCARVE_ROBOT_JAR is not set")
    done = subprocess.run(
        ["java", *LIGHT_JVM, "-jar", jar, *arguments], cwd=folder, capture_output=True, text=True
    )
    assert done.returncode == 0, (done.stdout + done.stderr)[:2000]
