"""What a variant of poker decides. Everything else asks it, and never tests its name."""

from collections.abc import Callable

from yokohama.cards.card import DECK, Cards
from yokohama.cards.evaluator import score_together, suitless_score_together
from yokohama.cards.ranking import best_hand
from yokohama.poker.betting import Posts
from yokohama.poker.chance import Chance
from yokohama.poker.hand import Deck, Hand
from yokohama.poker.structures import STRUCTURES
from yokohama.poker.table import Rules, Setup, Stakes, Street

# Scores a seat's own cards with the board, both as masks. The greatest wins.
Ranking = Callable[[int, int], int]


class Variant:
    title: str  # in a sentence, after the betting's
    cards_each: int
    streets: tuple[tuple[Street, int], ...]  # in order, each with the size of its board
    deck: Cards = DECK
    stakes = Stakes(1, 2)  # unless others are given. With no big blind here, it never has one
    betting = "no-limit"  # unless another is given
    limit_sizes: tuple[int, ...]  # of a bet on each street under limit betting, in big blinds
    raise_cap = 4
    has_draw = False
    can_be_suitless = False
    # PHH's code for each betting. Any other takes the first code, and a field of ours names it.
    phh_codes: tuple[tuple[str, str], ...] = ()

    @property
    def board_size(self) -> int:
        return self.streets[-1][1]

    def board_on(self, street: Street, board: Cards) -> Cards:
        """The part of a finished hand's board that could be seen on a street."""
        return board[: dict(self.streets)[street]]

    def streets_dealt(self, board: Cards) -> list[Street]:
        """The first street, and those that brought these cards to the board."""
        later = [street for street, size in self.streets if 0 < size <= len(board)]
        return [self.streets[0][0], *later]

    def forced_bets(self, stakes: Stakes) -> Stakes:
        """What is really posted at a level of the given blinds and ante."""
        return stakes if self.stakes.big_blind else Stakes(0, 0, stakes.unit)

    def with_limits(self, rules: Rules, caps: tuple[int, ...] | None = None) -> Rules:
        """The rules, with the sizes and the caps that their betting needs."""
        if not STRUCTURES[rules.betting].is_fixed:
            return rules
        caps = caps or (self.raise_cap,) * len(self.streets)
        return rules._replace(limit_sizes=self.limit_sizes, raise_caps=caps)

    def summary(self, rules: Rules, seats: int) -> str:
        """How a hand is won, for a prompt."""
        raise NotImplementedError

    def deck_for(self, seats: int) -> Cards:
        return self.deck

    def cards_needed(self, seats: int) -> int:
        return self.cards_each * seats + self.board_size

    def shuffle(self, chance: Chance, seats: int) -> Deck:
        return Deck(chance.draw(self.deck_for(seats), self.cards_needed(seats)), chance)

    def new_hand(self, setup: Setup, deck: Deck, posts: Posts | None = None) -> Hand:
        return Hand(self, setup, deck, posts)

    def ranking(self, rules: Rules) -> Ranking:
        return suitless_score_together if rules.suitless else score_together

    def hand_name(self, cards: Cards, board: Cards, rules: Rules) -> str:
        return best_hand(cards, board, suitless=rules.suitless).name
