"""The tally of a run that is scored in bb/100."""

from typing import Any, ClassVar

from yokohama.experiments.kinds.rates.hands import deal_keys
from yokohama.experiments.kinds.rates.rates import Rates
from yokohama.experiments.tally import Tally
from yokohama.records.heat import Heat
from yokohama.records.played import PlayedHand
from yokohama.statistics.scoreboard import Summary


class RateTally(Tally):
    """Passes each heat to `rates`, which a kind's tally sets up and builds its result from."""

    summary_type: ClassVar[Any] = Summary
    rates: Rates

    def is_finished(self) -> bool:
        rates = self.rates
        may_stop = rates.settings.until_decided and not self.heats % len(rates.layout.tables)
        return super().is_finished() or (
            may_stop and rates.board.can_stop() and rates.judge().winner is not None
        )

    def streams_of(self, hand: PlayedHand) -> tuple[int, ...]:
        chance = self.rates.layout.chance(self.seed, hand.heat)
        keys = deal_keys(chance, hand.number, len(hand.players))
        return keys[1:] if self.rates.settings.shares_streams else ()

    def _add(self, heat: Heat) -> None:
        self.rates.add(heat)
