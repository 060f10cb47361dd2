"""Prints the mutation scores of discovered tests: score_mutants.py REPORT_DIRECTORY"""

import sys
from pathlib import Path
from statistics import mean

from murphy import DETECTED, fates, load, share

FUNCTIONS = ("Abs", "Asinh", "Atan", "Cos", "Log1p", "Log10", "Sin", "Tan")


def print_function_scores(reports: Path) -> None:
    """A function's mutants are those that its tests execute. Equivalent ones are not removed."""
    scores = []
    for function in FUNCTIONS:
        mutants = load(reports / f"discovered_{function}_mutants").values()
        statuses = [mutant["status"] for mutant in mutants if mutant["status"] != "NoCoverage"]
        detected_count = sum(status in DETECTED for status in statuses)
        scores.append(detected_count / len(statuses))
        print(f"{function}: {share(detected_count, len(statuses))}")
    print(f"Mean: {mean(scores):.1%}")


def print_simulator_scores(reports: Path) -> None:
    for part in ("timing", "engine", "patient"):
        fate = fates(reports / f"murphy_{part}_probe")
        mutants = load(reports / f"murphy_{part}_discovered")
        kept = [key for key in mutants if fate[key] == "are kept"]
        survivors = [key for key in kept if mutants[key]["status"] not in DETECTED]
        print(f"{part}: {share(len(kept) - len(survivors), len(kept))} of the kept mutants")
        print(*(f"  survives: {key}\n" for key in survivors), sep="", end="")


if __name__ == "__main__":
    print_function_scores(Path(sys.argv[1]))
    print_simulator_scores(Path(sys.argv[1]))
