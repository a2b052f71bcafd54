"""Opens a run's book of recorded calls at the first of them, so that other runs never load it."""

import threading
from typing import TYPE_CHECKING, Any

from yokohama.records.store import Store

if TYPE_CHECKING:
    from yokohama.experiments.call_book import CallBook


class CallDesk:
    """Takes lives' questions for the CallBook, in the process that started the run."""

    def __init__(self, most: int | None) -> None:
        self.book: CallBook | None = None
        self.store: Store | None = None
        self._most, self._lock = most, threading.Lock()

    def __call__(self, method: str, *arguments: Any) -> Any:
        with self._lock:
            if not self.book and method == "begin":
                from yokohama.experiments.call_book import CallBook

                self.book = CallBook(self.store, self._most)
        return self.book.ask(method, *arguments) if self.book else None

    def __reduce__(self) -> tuple[type, tuple[()]]:
        return type(None), ()  # a worker has its own way here

    def close(self) -> None:
        self.store = None
        if self.book:
            self.book.close()
