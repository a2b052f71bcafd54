"""A solution as one web page, which needs no server."""

import base64
import json
import zlib
from importlib.resources import files
from typing import Any

import numpy as np

from yokohama.cards.card import DECK, Cards
from yokohama.solving.boards import board_counts
from yokohama.solving.hands import CARDS
from yokohama.solving.solution import Point, Solution, names_at
from yokohama.solving.tree import OVER

MAX_NUMBERS = 12_000_000  # a later street that would take the page past this is left out


def page_of(solution: Solution) -> str:
    """The page's HTML. It shows what each move is worth on the first street only."""
    solver = solution.solver
    tree, first = solver.tree, len(solution.board) - 2
    places: dict[int, int] = {}
    streets: list[dict[str, Any]] = []
    boards, packed, numbers = [solution.board], zlib.compressobj(), 0
    data = []
    for street, count in enumerate(board_counts(len(solution.board)), first):
        nodes = np.flatnonzero((tree.street == street) & (tree.actor != OVER)).tolist()
        sizes = [int(tree.width[node]) * len(solver.held[tree.actor[node]]) for node in nodes]
        if streets and numbers + count * sum(sizes) > MAX_NUMBERS:
            break
        boards = _next_boards(boards) if streets else boards
        places |= zip(nodes, np.cumsum([0, *sizes]).tolist())
        streets.append({"start": numbers, "size": sum(sizes)})
        numbers += count * sum(sizes)
        for board in boards:
            for node in nodes:
                chances = np.rint(solver.chances(node, board) * 200).astype(np.uint8)
                data.append(packed.compress(chances.tobytes()))
    facts = {
        "board": solution.board,
        "pot": solver.pot,
        "value": solution.value,
        "exploitability": solution.exploitability,
        "hands": [[CARDS[place] for place in held] for held in solver.held],
        "weights": [each.tolist() for each in solver.weights],
        "nodes": {
            node: {"place": place, "first": int(tree.first[node]), "names": names_at(tree, node)}
            for node, place in places.items()
        },
        "actor": tree.actor.tolist(),
        "cards": (tree.street + 2).tolist(),
        "paid": tree.paid.tolist(),
        "worths": _worths(solution),
        "streets": streets,
        "chances": base64.b64encode(b"".join([*data, packed.flush()])).decode(),
    }
    folder = files("yokohama.solving")
    page = (folder / "page.html").read_text("utf-8")
    page = page.replace("/*SCRIPT*/", (folder / "page.js").read_text("utf-8"))
    return page.replace("/*FACTS*/", json.dumps(facts, separators=(",", ":")))


def _next_boards(boards: list[Cards]) -> list[Cards]:
    return [(*board, card) for board in boards for card in DECK if card not in board]


def _worths(point: Point) -> dict[int, list[list[float]]]:
    """What each move is worth, by node, move and hand, for the rest of a point's street."""
    if point.turn is None:
        return {}
    found = {point.node: point.worths.round(2).tolist()}
    for move in point.moves:
        found |= _worths(point.after(move))
    return found
