"""Coverage-guided fuzzing of every parser. Needs `pip install atheris`.

    python -m tests.fuzzing TARGET [libFuzzer options, such as -max_total_time=60]

Each input must be read, or refused with `InputError`, within ten seconds. One that is not is saved in the
current folder.
"""

import sys
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import atheris

with atheris.instrument_imports(include=["ontocarve"]):
    from ontocarve.owl.errors import InputError
    from tests.formats.fuzz_targets import TARGETS


def main():
    if len(sys.argv) < 2 or sys.argv[1] not in TARGETS:
        sys.exit(f"{__doc__}\nTargets: {', '.join(TARGETS)}")
    parse, samples = TARGETS[sys.argv[1]]()

    def run(data):
        with suppress(InputError):
            parse(data)

    with TemporaryDirectory() as folder:
        for number, sample in enumerate(samples):
            Path(folder, str(number)).write_bytes(sample)
        atheris.Setup([sys.argv[0], folder, "-timeout=10", *sys.argv[2:]], run)
        atheris.Fuzz()


if __name__ == "__main__":
    main()
