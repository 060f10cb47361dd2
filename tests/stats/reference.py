#!/usr/bin/python3
"""Writes reference.json: expected results from R, SciPy and exact arithmetic.

Needs the Debian packages r-base-core, python3-scipy and python3-mpmath. Each case names its source.
Exact arithmetic stands in where R and SciPy lack a method, or form a tail as one minus the rest.
"""

import itertools
import json
import math
import subprocess
from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction
from pathlib import Path
from typing import Any, NamedTuple

import mpmath
from scipy import stats

mpmath.mp.dps = 60
Fields = dict[str, Any]
ALTERNATIVES = ("two.sided", "less", "greater")
UNTIED = 2**30


class Draw(NamedTuple):
    """A sample of whole numbers, which reference_test.cc draws in the same way."""

    size: int
    seed: int
    levels: int
    scale: int = 1
    shift: int = 0

    def values(self) -> list[int]:
        states = (pow(48271, 1000 * self.seed + i, 2**31 - 1) for i in range(self.size))
        return [self.scale * (state % self.levels) + self.shift for state in states]


# Small, unequal, tied, large, and so far apart in place or spread that the p-values are tiny.
INDEPENDENT = [
    (Draw(3, 1, UNTIED), Draw(4, 2, UNTIED)),
    (Draw(7, 3, UNTIED), Draw(41, 4, UNTIED, 2)),
    (Draw(23, 5, 4), Draw(9, 6, 5, 1, 1)),
    (Draw(50, 7, UNTIED, 1, UNTIED * 9 // 10), Draw(50, 8, UNTIED)),
    (Draw(50, 9, 12, 1, 9), Draw(47, 10, 12)),
    (Draw(90, 21, UNTIED), Draw(90, 22, UNTIED)),
    (Draw(51, 11, UNTIED), Draw(130, 12, UNTIED)),
    (Draw(400, 13, 30, 1, 22), Draw(300, 14, 30)),
    (Draw(700, 23, 6), Draw(550, 24, 6)),
    (Draw(300, 15, 101, 7, -350), Draw(200, 16, 101, 1, -50)),
    (Draw(20_000, 17, 1000, 1, 9), Draw(30_000, 50, 1000)),
]
PAIRED = [
    (Draw(2, 1, UNTIED), Draw(2, 2, UNTIED)),
    (Draw(12, 3, UNTIED), Draw(12, 4, UNTIED)),
    (Draw(30, 5, 4), Draw(30, 6, 5)),
    (Draw(50, 7, UNTIED, 1, UNTIED * 3 // 4), Draw(50, 8, UNTIED)),
    (Draw(600, 9, 9, 1, 5), Draw(600, 10, 9)),
    (Draw(20_000, 17, 1000, 1, 9), Draw(20_000, 50, 1000)),
]


def vector(values: Sequence[float]) -> str:
    return "c(" + ",\n".join(map(repr, values)) + ")"


def ask_r(call: str, **fields: str) -> Fields:
    """Evaluates R expressions of `r`, the result of `call`."""
    program = f"r <- {call}\ncat(sprintf('%.17g', c({', '.join(fields.values())})))"
    command = ["Rscript", "--default-packages=stats", "-e", "source(file('stdin'))"]
    output = subprocess.check_output(command, input=f"options(warn=-1)\n{program}\n", text=True)
    return {"source": "R", **dict(zip(fields, map(float, output.split()), strict=True))}


TEST = {"statistic": "r$statistic", "p_value": "r$p.value"}
INTERVAL = {"low": "r$conf.int[1]", "high": "r$conf.int[2]"}
T_TEST = {**TEST, **INTERVAL, "df": "r$parameter", "standard_error": "r$stderr"}


def pick(alternative: str, lower: Any, upper: Any) -> float:
    both = min(1, 2 * min(lower, upper))
    return float({"less": lower, "greater": upper, "two.sided": both}[alternative])


def doubled_ranks(values: Sequence[int]) -> list[int]:
    return [round(2 * rank) for rank in stats.rankdata(values)]


def from_counts(ways: Counter[int], observed: int, alternative: str) -> float:
    lower = sum(count for total, count in ways.items() if total <= observed)
    upper = sum(count for total, count in ways.items() if total >= observed)
    return pick(alternative, Fraction(lower, ways.total()), Fraction(upper, ways.total()))


def exact_rank_sum(x: list[int], y: list[int], alternative: str) -> Fields:
    ranks = doubled_ranks(x + y)
    ways = [Counter({0: 1})] + [Counter() for _ in x]
    for rank in ranks:
        for drawn in range(len(x), 0, -1):
            ways[drawn].update({total + rank: count for total, count in ways[drawn - 1].items()})
    return {"source": "exact", "p_value": from_counts(ways[-1], sum(ranks[: len(x)]), alternative)}


def exact_signed_rank(differences: list[int], zeros: str, alternative: str) -> Fields:
    ranked = [d for d in differences if d != 0 or zeros != "drop"]
    pairs = list(zip(ranked, doubled_ranks([abs(d) for d in ranked])))
    ways = Counter({0: 1})
    for rank in (rank for d, rank in pairs if d != 0):
        ways.update({total + rank: count for total, count in ways.items()})
    positive = sum(rank for d, rank in pairs if d > 0)
    return {"source": "exact", "p_value": from_counts(ways, positive, alternative)}


def delong(x: list[int], y: list[int]) -> Fields:
    wins = [[Fraction((a > b) + (a >= b), 2) for b in y] for a in x]
    chance = sum(map(sum, wins)) / (len(x) * len(y))
    variance = sum(
        sum((sum(row) / len(row) - chance) ** 2 for row in rows) / (len(rows) * (len(rows) - 1))
        for rows in (wins, list(zip(*wins)))
    )
    reach = stats.norm.isf(0.025) * math.sqrt(variance)
    low, high = max(0.0, chance - reach), min(1.0, chance + reach)
    return {"source": "exact", "estimate": float(chance), "low": low, "high": high}


def smirnov(x: list[int], y: list[int], alternative: str) -> Fields:
    n, m = len(x), len(y)
    in_x, in_y = Counter(x), Counter(y)

    def distance(i: int, j: int) -> int:
        return {"less": i * m - j * n, "greater": j * n - i * m}.get(alternative, abs(i * m - j * n))

    levels = sorted(in_x + in_y)
    steps = list(zip(*(itertools.accumulate([side[v] for v in levels]) for side in (in_x, in_y))))
    observed = max(distance(i, j) for i, j in steps)
    statistic = observed / (n * m)
    if n > 10_000:
        z = statistic * math.sqrt(n * m / (n + m))
        p_value = stats.kstwobign.sf(z) if alternative == "two.sided" else math.exp(-2 * z * z)
        return {"source": "SciPy", "statistic": statistic, "p_value": p_value}
    # Counts the orders that stay below the observed distance at the end of every tie.
    ends = {i + j for i, j in steps}
    paths = [1] + [0] * m
    for i, j in itertools.product(range(n + 1), range(m + 1)):
        paths[j] += paths[j - 1] if j else 0
        if i + j in ends and distance(i, j) >= observed:
            paths[j] = 0
    p_value = float(1 - Fraction(paths[m], math.comb(n + m, n)))
    return {"source": "exact", "statistic": statistic, "p_value": p_value}


def f_tails(x: list[int], y: list[int], alternative: str) -> Fields:
    def variance(values: list[int]) -> mpmath.mpf:
        n = len(values)
        return mpmath.mpf(n * sum(v * v for v in values) - sum(values) ** 2) / (n * (n - 1))

    ratio, a, b = float(variance(x) / variance(y)), len(x) - 1, len(y) - 1
    p_value = pick(alternative, stats.f.cdf(ratio, a, b), stats.f.sf(ratio, a, b))
    return {"source": "SciPy", "p_value": p_value}


def independent(x: list[int], y: list[int], alternative: str) -> Iterator[tuple[str, Fields, Fields]]:
    both = f"{vector(x)}, {vector(y)}, alternative='{alternative}'"
    gap = "r$estimate[1] - r$estimate[2]"
    yield "Welch", {}, ask_r(f"t.test({both})", **T_TEST, estimate=gap)
    student = f"t.test({both}, var.equal=TRUE, conf.level=0.999)"
    yield "Student", {"confidence": 0.999}, ask_r(student, **T_TEST)
    yield "F", {}, ask_r(f"var.test({both})", statistic="r$statistic", **INTERVAL)
    yield "F", {}, f_tails(x, y, alternative)
    # With ties, the variance in R 4.2's mood.test is not that of the permutation distribution.
    mood = stats.mood(x, y, alternative=alternative.replace(".", "-"))
    yield "Mood", {}, {"source": "SciPy", **dict(zip(TEST, mood))}
    yield "KolmogorovSmirnov", {}, smirnov(x, y, alternative)
    small = max(len(x), len(y)) <= 50
    normal = {"method": "asymptotic"} if small else {}
    yield "RankSum", normal, ask_r(f"wilcox.test({both}, exact=FALSE)", **TEST)
    if small:
        yield "RankSum", {}, exact_rank_sum(x, y, alternative)
    if small and len(set(x + y)) == len(x + y) > 7:
        call = f"wilcox.test({both}, exact=TRUE, conf.int=TRUE)"
        yield "RankSumShift", {}, ask_r(call, estimate="r$estimate", **INTERVAL)
    if alternative != "two.sided":
        return
    plain = ask_r(f"wilcox.test({both}, exact=FALSE, correct=FALSE)", **TEST)
    yield "RankSum", {**normal, "continuity": False}, plain
    yield "BrownForsythe", {}, {"source": "SciPy", **dict(zip(TEST, stats.levene(x, y)))}
    if small:
        yield "RankSum", {}, delong(x, y)


def paired(x: list[int], y: list[int], alternative: str) -> Iterator[tuple[str, Fields, Fields]]:
    both = f"{vector(x)}, {vector(y)}, paired=TRUE, alternative='{alternative}'"
    yield "PairedT", {}, ask_r(f"t.test({both})", **T_TEST, estimate="r$estimate")
    call = f"t.test({vector(x)}, mu={y[0]}, alternative='{alternative}')"
    yield "OneSampleT", {"mean": y[0]}, ask_r(call, **T_TEST, estimate="r$estimate")
    differences = [a - b for a, b in zip(x, y)]
    normal = {"method": "asymptotic"} if len(x) <= 50 else {}
    yield "SignedRank", normal, ask_r(f"wilcox.test({both}, exact=FALSE)", **TEST)
    if len(x) <= 50:
        for zeros in ("drop", "pratt", "split") if 0 in differences else ("drop",):
            yield "SignedRank", {"zeros": zeros}, exact_signed_rank(differences, zeros, alternative)
    if 10 < len({abs(d) for d in differences}) == len(x) <= 50:
        call = f"wilcox.test({both}, exact=TRUE, conf.int=TRUE)"
        yield "SignedRankShift", {}, ask_r(call, estimate="r$estimate", **INTERVAL)
    for zeros, name in (("pratt", "pratt"), ("split", "zsplit")) if 0 in differences else ():
        p_value = stats.wilcoxon(x, y, name, False, alternative.replace(".", "-"), "approx").pvalue
        options = {**normal, "zeros": zeros, "continuity": False}
        yield "SignedRank", options, {"source": "SciPy", "p_value": p_value}


def no_likelier(weights: dict[int, int], observed: int, alternative: str) -> float:
    if alternative != "two.sided":
        return from_counts(Counter(weights), observed, alternative)
    rare = sum(weight for weight in weights.values() if weight <= weights[observed])
    return float(Fraction(rare, sum(weights.values())))


def fisher(a: int, b: int, c: int, d: int, alternative: str) -> Fields:
    cells = range(max(0, a - d), a + min(b, c) + 1)
    weights = {k: math.comb(a + b, k) * math.comb(c + d, a + c - k) for k in cells}
    rounded = {k: mpmath.mpf(weight) for k, weight in weights.items()}

    def bound(side: int) -> float:
        """The odds ratio that leaves the interval's tail on one side of the observed cell."""
        low, high = mpmath.mpf(-50), mpmath.mpf(50)
        for _ in range(60):
            middle = (low + high) / 2
            tilted = {k: weight * mpmath.exp(middle * k) for k, weight in rounded.items()}
            tail = sum(w for k, w in tilted.items() if side * (k - a) >= 0) / sum(tilted.values())
            too_high = side * (tail - (0.025 if alternative == "two.sided" else 0.05)) > 0
            low, high = (low, middle) if too_high else (middle, high)
        return float(mpmath.exp(low))

    return {
        "source": "exact",
        "p_value": no_likelier(weights, a, alternative),
        "low": 0 if alternative == "less" or a == cells[0] else bound(1),
        "high": math.inf if alternative == "greater" or a == cells[-1] else bound(-1),
    }


def many_trials(k: int, n: int, p: float, alternative: str) -> float:
    """The binomial test, over the outcomes that are at least 1e-30 times as likely as k."""
    odds = mpmath.mpf(p) / (1 - mpmath.mpf(p))
    weights = {k: mpmath.mpf(1)}
    j = k
    while j < n and weights[j] > 1e-30:
        weights[j + 1] = weights[j] * odds * (n - j) / (j + 1)
        j += 1
    j = k
    while j > 0 and weights[j] > 1e-30:
        weights[j - 1] = weights[j] / odds * j / (n - j + 1)
        j -= 1
    as_likely = 1 + mpmath.mpf(10) ** -40
    picked = (
        weight
        for j, weight in weights.items()
        if {"less": j <= k, "greater": j >= k}.get(alternative, weight <= as_likely)
    )
    return float(sum(picked) / sum(weights.values()))


def counts() -> Iterator[Fields]:
    tables = [(1, 2, 3, 1), (0, 9, 7, 2), (12, 5, 5, 12), (300, 8, 11, 420), (950, 70_000, 60, 6000)]
    trials = [(0, 5, 0.5), (7, 20, 0.1), (14, 20, 0.5), (30, 900, 0.5), (3, 10**9, 2e-8)]
    trials += [(3_000_150_000, 6 * 10**9, 0.5), (1999, 2000, 0.9)]
    for alternative in ALTERNATIVES:
        side = {"alternative": alternative}
        for a, b, c, d in tables:
            expected = fisher(a, b, c, d, alternative)
            yield {"test": "Fisher", "table": [[a, b], [c, d]], **side, "expected": expected}
        for k, n, p in trials:
            if n < 10**6:
                expected = ask_r(f"binom.test({k}, {n}, {p}, '{alternative}')", **TEST, **INTERVAL)
            else:  # R would list every outcome, and SciPy 1.10 keeps only seven digits.
                expected = {"source": "exact", "p_value": many_trials(k, n, p, alternative)}
            yield {"test": "Binomial", "table": [[k, n, p]], **side, "expected": expected}

    fields = {**TEST, "df": "r$parameter"}
    for observed, shares in [([18, 31, 11], [1, 2, 1]), ([900, 100, 420, 3e2], [1, 1, 1, 1])]:
        call = f"chisq.test({vector(observed)}, p={vector(shares)}, rescale.p=TRUE)"
        yield {"test": "Fit", "table": [observed, shares], "expected": ask_r(call, **fields)}
    huge = [[5e9, 5.0001e9], [7e9, 7.0004e9]]
    for table in ([[12, 5], [7, 16]], [[500, 20, 90], [30, 400, 85], [9, 9, 200]], huge):
        for correct in (True, False):
            call = f"chisq.test(rbind({', '.join(map(vector, table))}), correct={int(correct)})"
            expected = ask_r(call, **fields)
            yield {"test": "Independence", "table": table, "continuity": correct, "expected": expected}
    for blocks, levels, step in [(4, 1000, 0), (12, 3, 0), (40, 4, 2)]:
        table = [Draw(blocks, t + 1, levels, 1, t * step).values() for t in range(4)]
        call = f"friedman.test(cbind({', '.join(map(vector, table))}))"
        yield {"test": "Friedman", "table": table, "expected": ask_r(call, **fields)}
    p_values = [0.04, 1e-300, 0.011, 0.04, 0.9, 0.01]
    each = {str(i): f"r[{i + 1}]" for i in range(len(p_values))}
    yield {"test": "Holm", "table": [p_values], "expected": ask_r(f"p.adjust({vector(p_values)})", **each)}


def cases() -> Iterator[Fields]:
    for samples, tests in ((INDEPENDENT, independent), (PAIRED, paired)):
        for (x, y), alternative in itertools.product(samples, ALTERNATIVES):
            for test, options, expected in tests(x.values(), y.values(), alternative):
                call = {"test": test, "x": x, "y": y, "alternative": alternative}
                yield {**call, **options, "expected": expected}
    yield from counts()


if __name__ == "__main__":
    # JSON has no infinity, so an open end of an interval is written as null.
    lines = (json.dumps(case, separators=(",", ":")) for case in cases())
    text = ",\n".join(lines).replace("-Infinity", "null").replace("Infinity", "null")
    Path(__file__).with_suffix(".json").write_text(f"[\n{text}\n]\n")
