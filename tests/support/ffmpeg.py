"""The ffmpeg program, for files with more in them than `footage.write` makes."""

import shlex
import shutil
import subprocess

import pytest


def ffmpeg(folder, arguments):
    """Run it in a folder. The arguments are one string, as in a shell."""
    if not shutil.which("ffmpeg"):
        pytest.skip("ffmpeg is not on the path")
    command = ["ffmpeg", "-nostdin", "-v", "error", "-y", *shlex.split(arguments)]
    subprocess.run(command, cwd=folder, check=True)
