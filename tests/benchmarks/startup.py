"""The time of `yokohama --help`, against that of an empty Typer program."""

import sys
from functools import partial

from measure import COMMAND, seconds, side_by_side

commands = {
    "yokohama": [*COMMAND, "--help"],
    "empty": [sys.executable, "-c", "import typer; typer.run(lambda: None)", "--help"],
}
times = side_by_side({name: partial(seconds, *each) for name, each in commands.items()}, 9)
for name, each in times.items():
    print(f"{name:9}{1000 * each:5.0f} ms{each / times['empty']:6.2f} times")
