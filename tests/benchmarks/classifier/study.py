"""Runs Xie's eleven relations in scikit-learn, and compares time and counts with study_classifiers."""

import re
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import sklearn
from scipy import stats
from sklearn.base import ClassifierMixin
from sklearn.datasets import load_breast_cancer, make_classification
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier

Array = np.ndarray
Counts = dict[tuple[str, str], int]


def follow_ups(x: Array, y: Array, query: Array, c: int) -> Iterator[tuple[str, Array, Array, Array]]:
    """Gives each relation's name, training rows, labels and query. The source predicted c."""
    own = y == c
    rivals = np.flatnonzero(~own)
    half = np.isin(np.arange(len(y)), rivals[: len(rivals) // 2])
    yield "MR-0", 2 * x + 2, y, 2 * query + 2
    yield "MR-1.1", x, 1 - y, query
    yield "MR-1.2", x[:, ::-1], y, query[::-1]
    yield "MR-2.1", np.column_stack([x, np.ones(len(y))]), y, np.append(query, 1)
    yield "MR-2.2", np.column_stack([x, y]), y, np.append(query, c)
    yield "MR-3.1", np.vstack([x, query]), np.append(y, c), query
    yield "MR-3.2", np.vstack([x, x[own]]), np.append(y, y[own]), query
    yield "MR-4.1", np.vstack([x, x[rivals]]), np.append(y, y[rivals] + 2), query
    yield "MR-4.2", x, y + 2 * half, query
    yield "MR-5.1", x[own], y[own], query
    yield "MR-5.2", x[~half], y[~half], query


def study(name: str, model: ClassifierMixin, features: Array, labels: Array) -> Counts:
    counts: Counts = {}
    right: dict[str, list[int]] = {"source": []}
    for row, (query, truth) in enumerate(zip(features, labels)):
        x, y = np.delete(features, row, axis=0), np.delete(labels, row)
        source = model.fit(x, y).predict(query[None])[0]
        right["source"].append(int(source == truth))
        for relation, x2, y2, query2 in follow_ups(x, y, query, source):
            answer = model.fit(x2, y2).predict(query2[None])[0]
            answer = 1 - answer if relation == "MR-1.1" else answer
            counts[name, relation] = counts.get((name, relation), 0) + int(answer != source)
            right.setdefault(relation, []).append(int(answer == truth))

    with np.errstate(invalid="ignore"):
        friedman = stats.friedmanchisquare(*right.values())
    print(f"  {name}: {sum(right['source'])} right; Friedman {friedman[0]:.6f}, p {friedman[1]:.6f}")
    for (_, relation), count in counts.items():
        statistic, p_value = stats.wilcoxon(right["source"], right[relation], zero_method="zsplit")
        if count > 0:
            print(f"    {relation}: {count} violations; Wilcoxon {statistic}, p {p_value:.6f}")
    return counts


def run_ours(program: str, features: Array, labels: Array) -> tuple[Counts, float]:
    """The time is that of the whole process, which also reads the table."""
    with tempfile.TemporaryDirectory() as folder:
        table = Path(folder, "table.csv")
        np.savetxt(table, np.column_stack([features, labels]), fmt="%.17g", delimiter=",")
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        text = subprocess.run([program, table], check=True, capture_output=True, text=True).stdout
        seconds = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
    counts = {
        (section.split(":")[0], relation): int(count.replace(",", ""))
        for section in text.split("\n\n")
        for relation, count in re.findall(r"^  (MR-\S+) +([\d,]+) of", section, re.MULTILINE)
    }
    return counts, seconds


def compare(program: str, title: str, features: Array, labels: Array) -> bool:
    print(f"{title}, {features.shape[0]} rows of {features.shape[1]} features")
    models = {f"{k}-NN": KNeighborsClassifier(k, algorithm="brute") for k in (1, 3, 5)}
    theirs: Counts = {}
    start = time.process_time()
    for name, model in {**models, "naive Bayes": GaussianNB()}.items():
        theirs |= study(name, model, features, labels)
    their_seconds = time.process_time() - start
    ours, our_seconds = run_ours(program, features, labels)
    print(
        f"  CPU time: scikit-learn {their_seconds:.2f} s, metamorph {our_seconds:.3f} s, "
        f"{their_seconds / our_seconds:.1f} times as fast"
    )
    print(f"  Equal violation counts: {sum(ours[key] == theirs[key] for key in theirs)} of {len(theirs)}")
    return ours == theirs


def main() -> int:
    sklearn.set_config(assume_finite=True)
    features, benign = load_breast_cancer(return_X_y=True)
    tables = {
        "Wisconsin": (features, 1 - benign),
        "Generated": make_classification(100, 8, random_state=0),
    }
    if "--large" in sys.argv:
        tables = {"Generated": make_classification(2000, 50, random_state=0)}
    return 0 if all([compare(sys.argv[1], title, *table) for title, table in tables.items()]) else 1


if __name__ == "__main__":
    sys.exit(main())
