import json
import subprocess
import sys
from pathlib import Path

BENCHMARK = Path(__file__).parents[2] / "benchmarks" / "faults.py"


def test_kills_and_shutdowns_lose_nothing(sample):
    command = [sys.executable, BENCHMARK, sample, "--kills=5", "--shutdowns=1", "--seed=1"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=400)
    assert done.returncode == 0, done.stdout + done.stderr
    outcome = json.loads(done.stdout)
    assert outcome["faults"]["kill"] > 0
    assert outcome["rows"]["links"] > 0
    assert outcome["analyst"]["answered"] > 0
