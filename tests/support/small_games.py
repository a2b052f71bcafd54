"""Every state of Kuhn or Leduc, beside OpenSpiel's."""

import pyspiel

from yokohama import new_hand


def walk(variant, seats=2, purses=200):
    """Ours, theirs, and the chance of getting there by uniform play."""
    game = pyspiel.load_game(f"{variant}_poker", {"players": seats})
    state = new_hand(seats, purses, variant=variant, explicit_chance=True)
    yield from _below(state, game.new_initial_state(), 1)


def _below(state, peer, chance):
    assert state.is_chance == peer.is_chance_node()
    if state.is_chance:
        for (cards, p), (card, q) in zip(state.outcomes(), peer.chance_outcomes(), strict=True):
            assert abs(p - q) < 1e-12
            after = state.copy()
            after.deal(cards)
            yield from _below(after, peer.child(card), chance * p)
        return
    yield state, peer, chance
    for move, action in zip(state.moves(), peer.legal_actions(), strict=True):
        after = state.copy()
        after.apply(move)
        yield from _below(after, peer.child(action), chance / len(state.moves()))
