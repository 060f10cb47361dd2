"""Times a mutation target beside editing, recompiling and running each mutant, and compares verdicts.

Both sides are timed in processor seconds, from a finished build without optimisation or a compiler
cache. Recompiling is charged only for the mutants that a test reaches, though it could not know
which those are, and its time is scaled up from a random sample of them.
"""

import argparse
import json
import os
import random
import resource
import shutil
import subprocess
from pathlib import Path
from typing import Any

SUBJECTS = ("googletest", "boost_math", "eigen")
PACKAGED = {
    "samples": "/usr/src/googletest/googletest/samples",
    "boost/math": "/usr/include/boost/math",
    "Eigen": "/usr/include/eigen3/Eigen",
}
Mutant = dict[str, Any]


def processor_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def build(folder: Path, target: str, check: bool = True) -> bool:
    return subprocess.run(["cmake", "--build", folder, "--target", target], check=check,
                          stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL).returncode == 0


def mutated(text: str, mutant: Mutant) -> str:
    lines = text.split("\n")
    start, end = (sum(len(line) + 1 for line in lines[:place["line"] - 1]) + place["column"] - 1
                  for place in (mutant["location"]["start"], mutant["location"]["end"]))
    return f"{text[:start]} {mutant['replacement']} {text[end:]}"


def recompiled_verdict(folder: Path, subject: str, path: Path, mutant: Mutant) -> str:
    original = path.read_text()
    path.write_text(mutated(original, mutant))
    try:
        if not build(folder, f"{subject}_test", check=False):
            return "refused"
    finally:
        path.write_text(original)
    # The limits that the mutation target sets for such quick tests.
    tests = subprocess.run(["prlimit", "--cpu=1", f"--data={1 << 30}", "--core=0",
                            folder / f"{subject}_test", "--gtest_fail_fast"],
                           check=False, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    return "survived" if tests.returncode == 0 else "detected"


def compare(source: Path, folder: Path, subject: str, sample_size: int) -> None:
    build(folder, f"{subject}_test")
    start = processor_seconds()
    build(folder, subject)
    ours = processor_seconds() - start

    files = json.loads((folder / "mutation" / subject / "mutation.json").read_text())["files"]
    reached = [(name, mutant) for name, file in files.items() for mutant in file["mutants"]
               if mutant["coveredBy"]]
    # In order of file, since putting a file back makes the next build compile it too.
    chosen = sorted(random.Random(1).sample(range(len(reached)), min(sample_size, len(reached))))
    differences = []
    start = processor_seconds()
    for name, mutant in (reached[i] for i in chosen):
        verdict = recompiled_verdict(folder, subject, source / name, mutant)
        if verdict != ("survived" if mutant["status"] == "Survived" else "detected"):
            differences.append(f"  {name}:{mutant['location']['start']['line']}: "
                               f"{mutant['description']}: {mutant['status']}, recompiled {verdict}")
    theirs = (processor_seconds() - start) * len(reached) / len(chosen)
    print(f"{subject}: {theirs / ours:.0f} times as fast as recompiling ({ours:.1f} s against "
          f"{theirs:.0f} s for {len(reached)} mutants); the same verdict on "
          f"{len(chosen) - len(differences)} of {len(chosen)} sampled", *differences,
          sep="\n", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path, help="a folder with metamorph installed in prefix/")
    parser.add_argument("--sample", type=int, default=40, help="mutants to recompile a subject")
    options = parser.parse_args()
    os.environ["CCACHE_DISABLE"] = "1"

    source, folder = options.work / "source", options.work / "build"
    shutil.copytree(Path(__file__).parent / "data/subjects", source)
    for name, origin in PACKAGED.items():
        shutil.copytree(origin, source / name)
    subprocess.run(["cmake", "-S", source, "-B", folder, "-G", "Ninja",
                    f"-DCMAKE_PREFIX_PATH={options.work.resolve() / 'prefix'}"],
                   check=True, stdout=subprocess.DEVNULL)
    for subject in SUBJECTS:
        compare(source, folder, subject, options.sample)


if __name__ == "__main__":
    main()
