"""The `vidmine` command, in a process of its own."""

import os
import subprocess
import sys

import pytest


@pytest.fixture(scope="session")
def vidmine():
    """Run the command as a user would, and check its exit status."""

    def run(*arguments, status=0, **options):
        command = [sys.executable, "-m", "vidmine_db", *map(os.fspath, arguments)]
        done = subprocess.run(command, capture_output=True, encoding="utf-8", **options)
        assert done.returncode == status, done.stderr
        return done

    return run
