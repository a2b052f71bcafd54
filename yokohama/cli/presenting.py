"""Presents a run on the command line: its progress, output and exit status."""

import gc
import json
import logging
import os
import sys
from collections.abc import Callable
from typing import Any, TextIO

from typer import Exit

from yokohama.cli import options, streams
from yokohama.experiments.presenter import as_text
from yokohama.experiments.results import DataChanged, Interrupted, Result
from yokohama.records.played import PlayedHand
from yokohama.text import printable, quoted


def present(play: Callable[..., Result], **chosen: Any) -> None:
    """Call `play` with the options that were given, print its result, and exit."""
    options.start_logs(chosen)
    keywords = options.keywords(chosen)
    as_json, watch = keywords.pop("json", False), keywords.pop("watch", False)
    logging.getLogger("distributed.client").disabled = True  # its failures get our one line
    output = _reserve_stdout() if as_json else sys.stdout
    stories = sys.stderr if as_json else sys.stdout

    def print_hand(hand: PlayedHand) -> None:
        print(hand, end="\n\n", file=stories, flush=True)
        if streams.has_lost_reader(stories):  # as with `| head`: the reader has seen enough
            raise Exit

    gc.freeze()  # or collections during play look through all the imports, again and again
    status, stopped = 0, None
    try:
        result = play(on_hand=print_hand if watch else None, **keywords)
    except Interrupted as interruption:
        result, status = interruption.result, 130
    except DataChanged as change:
        result, stopped = change.result, change
    if as_json:
        print(json.dumps(result.as_dict()), file=output, flush=True)
    else:
        text = as_text(result, None if watch else "--watch", streams.rule_for(output))
        print(text, file=output, flush=True)
    if result.path and not result.finished:
        command = f"yokohama resume {quoted(result.path)}"
        print(f"To finish it: {printable(command)}", file=sys.stderr)
    if stopped:
        raise stopped
    if not status and keywords.get("strict") and result.faults:
        status = 1
    raise Exit(status)


def _reserve_stdout() -> TextIO:
    """Keep the real standard output for us. Whatever else is written to it, by a bot's thread,
    C code or child process too, goes to standard error from now on."""
    sys.stdout.flush()
    ours = streams.writer(os.dup(1))
    os.dup2(2, 1)
    return ours
