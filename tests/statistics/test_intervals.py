import math
import random
import statistics
from collections import Counter

import pytest
from scipy import stats

from yokohama.statistics.counts import mean_and_margin, wilson
from yokohama.statistics.moments import Moments, estimate_sum, unseen_margin
from yokohama.statistics.quantiles import t_quantile
from yokohama.statistics.series import Series
from yokohama.statistics.sums import summarise


@pytest.mark.parametrize("tail", [0.05, 0.001, 1e-6])
@pytest.mark.parametrize("freedom", [1, 2, 9, 30, 200, 201, 1000])
def test_t_quantiles_are_scipys(tail, freedom):
    assert t_quantile(tail, freedom) == pytest.approx(stats.t.isf(tail / 2, freedom), rel=1e-4)


def test_wilson_intervals():
    for wins in 0, 3, 10:
        expected = stats.binomtest(wins, 10).proportion_ci(method="wilson")
        assert wilson(wins, 10) == pytest.approx(expected)


@pytest.mark.parametrize("drift", [0, 5])
def test_the_interval_is_the_wider_of_that_over_deals_and_over_heats(drift):
    rng, table, heats = random.Random(1), Moments("ab"), []
    for _ in range(12):
        mood = rng.gauss(0, drift)
        a, b = ([rng.gauss(mean, 3) for _ in range(50)] for mean in (mood, 1))
        table.add(50, summarise([a, b]))
        heats.append([x - y for x, y in zip(a, b)])
    deals = [gap for heat in heats for gap in heat]
    by_deal = t_quantile(0.05, 599) * statistics.stdev(deals) / math.sqrt(600)
    by_heat = t_quantile(0.05, 11) * statistics.stdev(map(statistics.mean, heats)) / math.sqrt(12)
    expected = statistics.mean(deals), max(by_deal, by_heat)
    found = estimate_sum([(table, {"a": 1, "b": -1})], 0.05, checks_heats=True)
    assert (found.mean, found.margin) == pytest.approx(expected, rel=1e-3)
    assert not drift or by_heat > 3 * by_deal


def test_two_tables_get_welchs_interval():
    rng = random.Random(1)
    first, second = ([rng.uniform(0, top) for _ in range(n)] for top, n in ((9, 8), (2, 30)))
    tables = Moments("a"), Moments("b")
    for table, column in zip(tables, (first, second)):
        table.add(len(column), summarise([column]))
    found = estimate_sum(list(zip(tables, ({"a": 1}, {"b": -1}))), 0.05)
    expected = stats.ttest_ind(first, second, equal_var=False).confidence_interval()
    assert found.interval == pytest.approx(expected, abs=0.03)  # the freedom is rounded


def test_a_few_big_pots_leave_few_degrees_of_freedom():
    rng = random.Random(1)
    values = [rng.gauss(0, 1) + 100 * (n % 500 == 0) for n in range(2000)]
    freedom = round(2 * len(values) / (stats.kurtosis(values, fisher=False) - 1))
    expected = stats.t.interval(0.95, freedom, statistics.mean(values), stats.sem(values))
    table, series = Moments("ab"), Series()
    table.add(len(values), summarise([[3.0] * len(values), [value + 3 for value in values]]))
    for value in values:
        series.add(value)
    assert estimate_sum([(table, {"b": 1, "a": -1})], 0.05).interval == pytest.approx(expected)
    assert series.estimate(0, 0.05).interval == pytest.approx(expected) and freedom < 10


def test_what_was_never_seen_is_allowed_for_as_by_clopper_and_pearson():
    most = stats.binomtest(0, 1000, alternative="less").proportion_ci().high
    assert unseen_margin(200, 1000, 0.05) == pytest.approx(200 * most, rel=0.002)


@pytest.mark.parametrize("expected", [0.5, 2, 3.5, 5, 6.5, 8, 12, 30])
def test_a_count_of_rare_pots_is_covered(expected):
    covered = 0
    for seen in range(100):
        series = Series()
        for _ in range(seen):
            series.add(1)
        low, high = series.estimate(1, 0.05, 10_000).interval
        covered += stats.poisson.pmf(seen, expected) * (low <= expected / 10_000 <= high)
    assert covered > 0.93


def test_the_margin_of_counted_values_is_students_and_never_zero():
    values = [1, 1, 2, 4]
    margin = t_quantile(0.05, 3) * statistics.stdev(values) / 2
    assert mean_and_margin(Counter(values)) == pytest.approx((2, margin))
    assert mean_and_margin(Counter([3] * 10))[1] > 0.2
    assert mean_and_margin(Counter([3])) == (3, math.inf)


def test_a_stricter_tail_widens_a_few_big_pots_as_much_as_it_widens_many():
    table = Moments("a")
    table.add(1000, summarise([[100] + [0] * 999]))
    usual, strict = (estimate_sum([(table, {"a": 1})], 0.05, tail).margin for tail in (0, 0.001))
    assert strict / usual == pytest.approx(stats.t.isf(0.0005, 999) / stats.t.isf(0.025, 999))
