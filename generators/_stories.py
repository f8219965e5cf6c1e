"""Invented data for regression. Units are chosen so that whole numbers up to 12 are plausible."""

from collections.abc import Callable
from dataclasses import dataclass
from random import Random
from typing import Literal

StoryName = Literal["line", "advertising", "housing", "admissions", "weather", "stocks"]

# One list for each case: its features, then its label.
Cases = list[list[float]]


@dataclass(frozen=True)
class Sampler:
    """Draws measurements: whole numbers for hand work, and decimals otherwise."""

    rng: Random
    whole: bool

    def around(
        self, mean: float, spread: float, low: float, high: float, decimals: int = 2
    ) -> float:
        value = min(max(self.rng.gauss(mean, spread), low), high)
        return round(value, 0 if self.whole else decimals)


@dataclass(frozen=True)
class Story:
    cases: Callable[[Sampler, int, int], Cases]  # so many cases of so many features
    features: tuple[int, int, int, int]  # at each difficulty; the last is all that it has
    signs: tuple[int, ...]  # of the features' weights, where only one is plausible
    intercept: bool = True


def _line(sampler: Sampler, count: int, _: int) -> Cases:
    rng = sampler.rng
    if sampler.whole:
        times: list[float] = [*rng.sample(range(max(7, count + 1)), count)]
    else:
        times = [tick / 100 for tick in rng.sample(range(2000), count)]
    speed = rng.choice((-1, 1)) * rng.uniform(0.5, 2.5)
    start = rng.uniform(-4, 4) - 3 * speed
    return [[t, sampler.around(start + speed * t, 1.2, -99, 99)] for t in sorted(times)]


def _advertising(sampler: Sampler, count: int, channels: int) -> Cases:
    budget = [sampler.rng.uniform(0.7, 3) for _ in range(channels)]
    groups = []
    for _ in range(count):
        rates = [sampler.around(1.4, 1, 0, 4) for _ in budget]
        reached = sum(rate * spent for rate, spent in zip(rates, budget, strict=True))
        groups.append([*rates, sampler.around(reached, 1.2, 1, 99, decimals=1)])
    return groups


def _housing(sampler: Sampler, count: int, features: int) -> Cases:
    land, per_area = sampler.rng.uniform(0.8, 3), sampler.rng.uniform(1, 2.2)
    houses = []
    for _ in range(count):
        area = sampler.around(2.3, 1.1 if sampler.whole else 0.6, 0.7, 4.4)
        bedrooms = sampler.around(0.9 + area, 0.9, 1, 6, decimals=0)
        age = sampler.around(3.5, 1.6, 0, 9, decimals=1)
        price = land + per_area * area + 0.4 * bedrooms - 0.15 * age
        houses.append([*[area, bedrooms, age][:features], sampler.around(price, 0.7, 1, 99)])
    return houses


def _admissions(sampler: Sampler, count: int, features: int) -> Cases:
    per_grade, per_score = sampler.rng.uniform(1, 2.2), sampler.rng.uniform(0.5, 1.1)
    applicants = []
    for _ in range(count):
        gpa = sampler.around(3.1, 0.9 if sampler.whole else 0.4, 2, 4)
        sat = sampler.around(gpa - 1, 1.3, -2, 6, decimals=1)
        rating = 5.5 + per_grade * (gpa - 3) + per_score * (sat - 2)
        applicants.append([*[gpa, sat][:features], sampler.around(rating, 0.9, 0, 10, decimals=1)])
    return applicants


def _weather(sampler: Sampler, count: int, features: int) -> Cases:
    warming, carried = sampler.rng.uniform(2, 5), sampler.rng.uniform(0.6, 1.3)
    days = []
    for _ in range(count):
        dawn = sampler.around(0.5, 2.2, -8, 8, decimals=1)
        sunshine = sampler.around(2, 1.3, 0, 6, decimals=1)
        wind = sampler.around(4, 1.7, 0, 12, decimals=1)
        high = sampler.around(warming + carried * dawn + 0.7 * sunshine - 0.2 * wind, 1, -20, 20, 1)
        days.append([*[dawn, sunshine, wind][:features], max(high, dawn)])
    return days


def _stocks(sampler: Sampler, count: int, days: int) -> Cases:
    level = sampler.rng.uniform(4, 8) if sampler.whole else sampler.rng.uniform(15, 40)
    spread, memory = (1.4, 0.7) if sampler.whole else (0.6, 0.96)
    prices = [sampler.around(level, 2, 2, 99)]
    while len(prices) < count + days:
        prices.append(sampler.around(level + memory * (prices[-1] - level), spread, 1, 99))
    return [[*reversed(prices[day : day + days]), prices[day + days]] for day in range(count)]


STORIES: dict[StoryName, Story] = {
    "line": Story(_line, (1, 1, 1, 1), ()),
    "advertising": Story(_advertising, (2, 2, 3, 5), (1, 1, 1, 1, 1), intercept=False),
    "housing": Story(_housing, (1, 1, 2, 3), (1, 1, -1)),
    "admissions": Story(_admissions, (2, 2, 2, 2), (1, 1)),
    "weather": Story(_weather, (1, 1, 2, 3), (1, 1, -1)),
    "stocks": Story(_stocks, (1, 1, 2, 3), (1,)),
}
