"""Asks both bots for their whole policies, before anything is stored."""

from collections.abc import Sequence

from yokohama.bots.entries import Bot
from yokohama.errors import InputError
from yokohama.experiments import verdicts
from yokohama.experiments.kinds.exact_match.kind import ExactMatchTally
from yokohama.experiments.kinds.exploit.study import KEEPS, Questioning
from yokohama.experiments.kinds.rates.plan import RatePlan
from yokohama.experiments.plan import Progress
from yokohama.experiments.recorder import HeatRecorder
from yokohama.poker.chance import Chance
from yokohama.records.heat import Heat
from yokohama.settings import ExactMatchSettings


class ExactMatchPlan(RatePlan):
    """Its constructor works the value out, and raises InputError unless both bots are exact."""

    settings: ExactMatchSettings
    tally_class = ExactMatchTally

    def __init__(self, seed: str, bots: Sequence[Bot], settings: ExactMatchSettings) -> None:
        super().__init__(seed, bots, settings)
        chance, studies = Chance.from_seed(seed).at("study"), []
        for bot, other in zip(bots, bots[::-1]):
            studies.append(
                Questioning(bot, other.name, settings, chance).whole_policy(estimates=False)
            )
            if studies[-1].inexact:
                raise _refusal(bot.name, studies[-1].inexact)
        (games, own, *_), (_, others, *_) = studies
        first, second = games[0].value([own[0], others[1]]), games[1].value([others[0], own[1]])
        faults = verdicts.joined(*[each.faults for each in studies])
        self._findings = {"chips": (first - second) / 2, "faults": faults}
        if remembering := self.remembering_in_trial():
            raise _refusal(min(remembering), KEEPS)

    def play(self, recorder: HeatRecorder, progress: Progress | None = None) -> Heat:
        return recorder.close({**self.play_each_other(recorder, progress), **self._findings})


def _refusal(name: str, reason: str) -> InputError:
    return InputError(
        f"there is no exact value, as {name} {reason}: have it keep nothing and answer with a "
        "Mix, or leave out --exact"
    )
