"""Takes luck off a bot's hands against `expert`, whose strategy is known. decisions.py says how."""

from typing import TYPE_CHECKING

from yokohama.poker.chance import Chance
from yokohama.poker.record import HandRecord
from yokohama.statistics.luck.estimator import Estimator

if TYPE_CHECKING:
    from yokohama.statistics.luck.decisions import Decision


class Aivat(Estimator):
    """For heads-up no-limit hold'em with equal purses, in which `bot` takes both seats equally."""

    name = "AIVAT"
    explanation = (
        "Luck was removed by AIVAT (Burch et al., 2018), with the values of the expert's play "
        "against itself. A hand then counts for what the bot's decisions gained over the expert's "
        "own play of the same cards, against the opponent's whole range and all the cards to come. "
        "So the figures by position and by starting hand are differences from the expert too."
    )

    def __init__(self, bot: str, chance: Chance) -> None:
        # Imported here, so that other runs do not load NumPy.
        from yokohama.solving.strategy import shipped
        from yokohama.statistics.luck.decisions import Judge

        self._bot, self.judge = bot, Judge(shipped(), chance)
        self.decisions: list[Decision] = []  # of the latest hand

    def adjusted_net(self, record: HandRecord) -> tuple[float, ...]:
        seat = record.setup.names.index(self._bot)
        self.decisions = self.judge.decisions(record, seat)
        gain = sum(each.gain for each in self.decisions)
        return (0.0 - gain, gain + 0.0) if seat else (gain + 0.0, 0.0 - gain)
