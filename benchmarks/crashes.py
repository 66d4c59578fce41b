"""Kills at random moments, on SQLite and on PostgreSQL: `python -m benchmarks.crashes [KILLS]`."""

import sys
from concurrent.futures import ThreadPoolExecutor
from tempfile import TemporaryDirectory

from benchmarks.reporting import print_table
from tests.postgres import running_postgres
from tests.running import Service
from tests.service.crashing import crash_test

LONGEST_PAUSE = 5
"""Seconds between kills: long enough for jobs to end, so that kills meet them in every stage."""


def column(kills, **settings):
    with TemporaryDirectory() as folder, Service(folder, **settings) as service:
        done, faults = crash_test(service, kills, LONGEST_PAUSE)
    return done | faults


def main(kills="200"):
    # Nothing here is timed, so the two may share the machine.
    with running_postgres() as postgres, ThreadPoolExecutor() as pool:
        shared = {"database_url": postgres.new_database(), "workers": 2}
        on_sqlite, on_postgres = pool.map(lambda settings: column(int(kills), **settings), ({}, shared))
    rows = [(name, on_sqlite[name], on_postgres[name]) for name in on_sqlite]
    print_table(["", "SQLite, one worker", "PostgreSQL, two workers"], rows)


if __name__ == "__main__":
    main(*sys.argv[1:])
