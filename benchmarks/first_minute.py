#!/usr/bin/env python3
"""Time the first `vidmine demo`, with nothing compiled; a second one in a new home; and a query.

    first_minute.py [PROGRAM]

PROGRAM is another installation's `vidmine`, to time instead of this one. Prints JSON.
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
from functools import partial

from harness import VIDMINE, scratch_home, timings

QUERIES = 15


def main() -> None:
    program, seconds = sys.argv[1:] or VIDMINE, {}
    with tempfile.TemporaryDirectory() as kernels:
        environment = os.environ | {"NUMBA_CACHE_DIR": kernels}
        run = partial(subprocess.run, env=environment, capture_output=True, check=True)
        for name in ("first demo", "second demo"):
            with scratch_home() as home:
                command = [*program, "--home", str(home)]
                (seconds[name],) = timings(partial(run, [*command, "demo"]), 1)
                search = partial(run, [*command, "search", "volcano"])
                seconds["search"] = statistics.median(timings(search, QUERIES))
    print(json.dumps({name: round(value, 2) for name, value in seconds.items()}))


if __name__ == "__main__":
    main()
