"""Peak memory of each command for a run, and for one ten times as long. POSIX only."""

import os
import subprocess
import sys
import tempfile

from measure import COMMAND, workload

small = int(sys.argv[1]) if sys.argv[1:] else 100_000


def peak_megabytes(arguments, folder):
    """Of the largest process, workers included."""
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    process = subprocess.Popen([*COMMAND, *map(str, arguments)], cwd=folder, **quiet)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    return usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def peaks(hands):
    commands = {"match": workload(hands, "--out", "run"), "report": ["report", "run"]}
    for format in "phh", "csv", "parquet":
        commands[f"export {format}"] = ["export", "run", "--format", format, "-o", format]
    with tempfile.TemporaryDirectory() as folder:
        return {name: peak_megabytes(command, folder) for name, command in commands.items()}


short, long = peaks(small), peaks(10 * small)
for name in short:
    print(
        f"{name:15}{short[name]:5.0f} MB{long[name]:5.0f} MB{long[name] / short[name]:6.2f} times"
    )
