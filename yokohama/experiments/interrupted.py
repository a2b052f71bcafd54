"""What Ctrl-C raises from a run."""

from yokohama.errors import RunError
from yokohama.experiments.results import Result


class Interrupted(KeyboardInterrupt):
    """Ctrl-C stopped a run. `result` holds the standings so far."""

    def __init__(self, result: Result) -> None:
        super().__init__()
        self.result = result


class DataChanged(RunError):
    """Somebody changed a file that a bot plays from. `result` holds the standings from before."""

    result: "Result"
