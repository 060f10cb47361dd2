"""Prints how many times as fast as SciPy and Boost.Math each test is, on the same samples."""

import math
import subprocess
import sys
import time
import timeit
from collections.abc import Callable

import numpy as np
from scipy import stats

SIZES = (10, 50, 1_000, 10_000, 300_000)


def f_test(x: np.ndarray, y: np.ndarray) -> float:
    """SciPy has only the distribution."""
    return stats.f.sf(x.var(ddof=1) / y.var(ddof=1), len(x) - 1, len(y) - 1)


def scipy_calls(x: np.ndarray, y: np.ndarray) -> dict[str, Callable[[], object]]:
    n = len(x)
    counts = np.floor(20 + 3 * np.abs([x, y]))
    top, bottom = [n, n + math.isqrt(n)], [n + 3, n]
    method = "exact" if n <= 50 else "asymptotic"
    return {
        "Welch": lambda: stats.ttest_ind(x, y, equal_var=False),
        "Student": lambda: stats.ttest_ind(x, y),
        "paired t": lambda: stats.ttest_rel(x, y),
        "one-sample t": lambda: stats.ttest_1samp(x, 0),
        "rank sum": lambda: stats.mannwhitneyu(x, y, method=method),
        # SciPy has no exact method for ties, so on small samples it does less than we do.
        "rank sum, ties": lambda: stats.mannwhitneyu(*counts, method="asymptotic"),
        "signed rank": lambda: stats.wilcoxon(x, y),
        "Mood": lambda: stats.mood(x, y),
        "Brown-Forsythe": lambda: stats.levene(x, y),
        "F": lambda: f_test(x, y),
        "Kolmogorov-Smirnov": lambda: stats.ks_2samp(x, y),
        # SciPy ignores the ties here, which makes its p-value too large.
        "Kolmogorov-Smirnov, ties": lambda: stats.ks_2samp(*counts),
        "Friedman": lambda: stats.friedmanchisquare(x, y, counts[0]),
        "chi-square fit": lambda: stats.chisquare(counts[0]),
        "chi-square table": lambda: stats.chi2_contingency(counts),
        "Fisher": lambda: stats.fisher_exact([top, bottom]),
        "binomial": lambda: stats.binomtest(n, sum(top)),
    }


def seconds(call: Callable[[], object]) -> float:
    timer = timeit.Timer(call, timer=time.process_time)
    first = timer.timeit(1)
    if first > 2:
        return first
    calls = math.ceil(0.01 / max(timer.timeit(1), 1e-6))
    return min(timer.repeat(3, calls)) / calls


def main(program: str) -> None:
    rows: dict[str, list[float]] = {}
    for size in SIZES:
        x, y = np.random.default_rng().normal(size=(2, size))
        output = subprocess.check_output([program], input=np.r_[size, x, y].tobytes()).decode()
        times = {name: float(t) for name, t in (line.split("\t") for line in output.splitlines())}
        peers = {f"SciPy {name}": seconds(call) for name, call in scipy_calls(x, y).items()}
        peers |= {name: t for name, t in times.items() if name.startswith("Boost")}
        for name, taken in peers.items():
            rows.setdefault(name, []).append(taken / times[name.partition(" ")[2]])
    print(f"{'Times as fast as, at n =':32}" + "".join(f"{size:>10,}" for size in SIZES))
    for name, ratios in rows.items():
        print(f"{name:32}" + "".join(f"{ratio:10.1f}" for ratio in ratios))


if __name__ == "__main__":
    main(sys.argv[1])
