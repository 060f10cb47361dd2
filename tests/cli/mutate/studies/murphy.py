"""Prints the scores of Murphy et al.'s experiment, from the reports of the murphy_* targets."""

import json
import sys
from collections import Counter
from pathlib import Path
from typing import Any, NamedTuple, Optional


class Row(NamedTuple):
    part: str
    suite: str
    title: str
    target: Optional[int] = None  # In percent of the mutants that are kept.


ROWS = (
    Row("timing", "all", "timing", 100),
    Row("engine", "all", "event engine"),
    Row("patient", "three", "patient, the paper's three"),
    Row("patient", "all", "patient, all relations", 95),
    Row("controller", "three", "controller, the paper's three"),
    Row("controller", "all", "controller, all relations", 80),
)
DETECTED = ("Killed", "Timeout")
Mutants = dict[str, dict[str, Any]]


def load(folder: Path) -> Mutants:
    """The mutants that were built, by a description that is the same in every analysis."""
    files = json.loads((folder / "mutation.json").read_text())["files"]
    return {"{}:{line}:{column}: {}".format(name, mutant["description"], **mutant["location"]["start"])
            + f" [{mutant['mutatorName']}, to {mutant['location']['end']['column']}]": mutant
            for name, file in files.items() for mutant in file["mutants"]
            if mutant["status"] not in ("Ignored", "CompileError")}


def fates(probe: Path) -> dict[str, str]:
    changed = {mutant["id"]
               for mutant in json.loads((probe / "sensitivity.json").read_text())["mutants"]
               if mutant["class"] != "equivalent"}
    by_status = {"Killed": "crash or give absurd output", "Timeout": "loop for ever"}
    return {key: by_status.get(mutant["status"],
                               "are kept" if mutant["id"] in changed else "change nothing")
            for key, mutant in load(probe).items()}


def share(part: int, whole: int) -> str:
    return f"{part} of {whole} ({1000 * part // whole / 10}%)"


def main(reports: Path) -> int:
    missed = False
    for row in ROWS:
        fate = fates(reports / f"murphy_{row.part}_probe")
        mutants = load(reports / f"murphy_{row.part}_{row.suite}")
        assert mutants.keys() == fate.keys(), "the probe and the suite saw different mutants"
        detected = {key for key, mutant in mutants.items() if mutant["status"] in DETECTED}
        kept = [key for key in mutants if fate[key] == "are kept"]
        survivors = [key for key in kept if key not in detected]
        killed = len(kept) - len(survivors)
        print(f"{row.title}: {share(killed, len(kept))}; "
              f"unfiltered {share(len(detected), len(mutants))}")
        if row.suite == "all":
            counts = sorted(Counter(fate.values()).items())
            print("  " + ", ".join(f"{count} {name}" for name, count in counts))
            print(*(f"  survives: {key}\n" for key in survivors), sep="", end="")
        if row.target is not None and 100 * killed < row.target * len(kept):
            print(f"  This misses the target of {row.target}%.")
            missed = True
    return int(missed)


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
