"""Real bots that remember, from the first hand to the report."""

import re

from yokohama import Call, Fold, Player, load_run, run_comparison, run_match
from yokohama.experiments.report.totals import HandTotals


class Styled(Player):
    def __init__(self):
        self.is_timid = self.rng.random() < 0.5

    def next_move(self, spot):
        return Fold() if self.is_timid else Call()


class Watcher(Player):
    """Folds for its first hands, and then raises every time."""

    def __init__(self, watch=20):
        self.watch, self.seen = watch, 0

    def on_stop_round(self, notice):
        self.seen += 1

    def next_move(self, spot):
        return spot.bet_pot(1) if self.seen >= self.watch else Fold()


class Folder(Player):
    def next_move(self, spot):
        return Fold()


SHORT = {"heat_size": 50, "big_blinds": 4, "workers": 1}


def test_equals_that_pick_a_style_seldom_have_a_winner():
    runs = [run_match([Styled] * 2, 500, seed=seed, **SHORT) for seed in range(20)]
    assert sum(bool(each.winner) for each in runs) <= 3 and runs[0]["Styled"].remembers


def test_an_opponent_that_remembers_needs_five_heats_too():
    result = run_comparison("maniac", Folder, [Styled], 800, seed=1, **SHORT)
    assert result.winner is None and not any(each.sure for each in result.departures)
    assert result.opponents[0].remembers and "1,000 hands" in result.verdict


def test_until_decided_gives_a_bot_the_same_life():
    bots, options = [Watcher, Folder], {"parameters": {"Watcher.watch": 200}, "workers": 1}
    early = run_match(bots, 10**6, seed=1, until_decided=True, **options)
    assert (early.winner, early.hands, early.life_hands) == ("Watcher", 10_000, 500)


def test_the_report_draws_winnings_by_hand_within_a_life():
    run_match([Watcher, Folder], 540, seed=1, out="run", **SHORT)
    run = load_run("run")
    points = dict(
        HandTotals(run.hands(), [], False, {"Watcher"}, life_hands=50).lives["Watcher"].points()
    )
    assert abs(points[20]) < 1e-9 and abs(points[50] - 30 * 0.75) < 1e-9
    assert "Winnings within a life" in run.report("page.html").read_text("utf-8")


def test_the_reports_breakdowns_rest_on_heats():
    def margins(hands, bot):
        run_match([bot, "caller"], hands, seed=1, out=f"{hands}{bot.__name__}", **SHORT)
        page = load_run(f"{hands}{bot.__name__}").report("page.html").read_text("utf-8")
        table = page.split("Winnings by how the hand ended")[1].split("</table>")[0]
        return re.findall(r"± ([\d.]+)|(unsure)", table.split(bot.__name__)[1].split("</tr>")[0])

    class Promised(Styled):
        stateless = True

    assert {word for _, word in margins(400, Styled)} == {"unsure"}
    assert float(margins(1000, Styled)[0][0]) > 2 * float(margins(1000, Promised)[0][0])


def test_stopping_early_is_not_fooled_by_bots_that_differ_from_heat_to_heat():
    class Moody(Player):
        def __init__(self):
            self.folds = self.rng.random()

        def next_move(self, spot):
            return Fold() if spot.to_call and self.rng.random() < self.folds else spot.bet_pot(0)

    options = {"until_decided": True, "workers": 1, "heat_size": 100, "big_blinds": 3}
    assert not any(run_match([Moody] * 2, 2400, seed=n, **options).winner for n in range(5))
