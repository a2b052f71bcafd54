"""What Ctrl-C raises from a run."""

from yokohama.experiments.results import Result


class Interrupted(KeyboardInterrupt):
    """Ctrl-C stopped a run. `result` holds the standings so far."""

    def __init__(self, result: Result) -> None:
        super().__init__()
        self.result = result
