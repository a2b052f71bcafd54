"""Betting structures: how small and how large a bet may be.

To add one, subclass NoLimit, here or in a module of its own, and list it in STRUCTURES.
"""

from operator import mul
from typing import TYPE_CHECKING

from yokohama.poker.table import Rules, Setup, Stakes

if TYPE_CHECKING:
    from yokohama.poker.betting import Betting


class NoLimit:
    """A raise is at least the last full one, and at most the purse."""

    title = "no-limit"  # before a variant's
    is_fixed = False  # whether it needs the rules' `limit_sizes` and `raise_caps`
    cuts_down_bets = False  # whether a bet above the most is played as the most, or refused
    has_half_bet_rule = False  # whether an all-in of half a raise counts as a full one
    other_rule = ""  # a structure that a recorded hand of this name may have been played by

    def summary(self, setup: Setup) -> str:
        """What its title does not say, for a prompt."""
        return ""

    def opening_bet(self, setup: Setup, street: int) -> int:
        """The least that opens the betting on a street, counting those from 0."""
        stakes = setup.stakes
        return stakes.big_blind or stakes.ante

    def least_raise_after(self, raised_by: int) -> int:
        """The least by which the next player may raise, after a full raise."""
        return raised_by

    def most_bet(self, betting: "Betting", all_in: int) -> int:
        """The greatest total for a player who can make it `all_in`.

        The standing bet, or less, closes raising: that is how to cap the raises.
        """
        return all_in

    def players_needed(self, live: int) -> int:
        """How many of the `live` players must have chips for a street to have any betting."""
        return 2

    def most_lost(self, stakes: Stakes, rules: Rules, purse: int) -> int:
        """By a player in one hand."""
        return purse


class PotLimit(NoLimit):
    """A raise is at most the pot, as it would be after calling.

    Before the flop, the pot counts every blind in full (TDA rule 54-B).
    """

    title = "pot-limit"

    def most_bet(self, betting: "Betting", all_in: int) -> int:
        assert betting.turn is not None
        pot = betting.pot + betting.unposted + betting.standing - betting.bets[betting.turn]
        return min(all_in, betting.standing + max(pot, betting.full_raise))


class Limit(NoLimit):
    """Each bet and raise is the street's own size, up to a cap. Blinds do not count as one.

    An all-in of half a bet or more is a full one (TDA rule 47-B). A smaller one is not counted,
    and a raise over it only completes it to a full bet.
    """

    title = "limit"
    is_fixed = True
    has_half_bet_rule = True
    other_rule = "full-bet-limit"

    def summary(self, setup: Setup) -> str:
        sizes = ", ".join([str(setup.stakes.unit * size) for size in setup.rules.limit_sizes])
        caps = ", ".join(map(str, setup.rules.raise_caps))
        return f"Size of a bet or raise, by street: {sizes}. Most bets and raises: {caps}."

    def opening_bet(self, setup: Setup, street: int) -> int:
        return int(setup.stakes.unit * setup.rules.limit_sizes[street])

    def most_bet(self, betting: "Betting", all_in: int) -> int:
        if betting.raises >= betting.setup.rules.raise_caps[betting.street_number]:
            return 0
        return min(all_in, betting.standing - betting.incomplete + betting.full_raise)

    def most_lost(self, stakes: Stakes, rules: Rules, purse: int) -> int:
        bets = sum(map(mul, rules.limit_sizes, rules.raise_caps))
        return min(purse, stakes.ante + stakes.big_blind + stakes.unit * bets)


class FullBetLimit(Limit):
    """Only a full bet reopens the betting. Any all-in counts to the cap, and is raised in full."""

    title = "full-bet limit"
    has_half_bet_rule = False
    other_rule = ""


class ContestLimit(NoLimit):
    """Any bet from one chip, cut down to the shortest purse, so that there are no side pots."""

    cuts_down_bets = True

    def summary(self, setup: Setup) -> str:
        return "A bet or raise may be as small as one chip, and no more than everybody can match."

    def opening_bet(self, setup: Setup, street: int) -> int:
        return 1

    def least_raise_after(self, raised_by: int) -> int:
        return 1

    def most_bet(self, betting: "Betting", all_in: int) -> int:
        bets, purses = betting.bets, betting.purses
        return min([bets[seat] + purses[seat] for seat in betting.live])

    def players_needed(self, live: int) -> int:
        return max(2, live)


STRUCTURES: dict[str, NoLimit] = {
    "no-limit": NoLimit(),
    "pot-limit": PotLimit(),
    "limit": Limit(),
    "full-bet-limit": FullBetLimit(),
    "contest": ContestLimit(),
}


def by_other_rule(setup: Setup) -> Setup | None:
    """The same table under the other common rule for its betting, if there is one."""
    other = STRUCTURES[setup.rules.betting].other_rule
    return setup._replace(rules=setup.rules._replace(betting=other)) if other else None
