"""Draws the figures of the course: write_figure_data | draw_figures.py OUTPUT_DIRECTORY"""

import json
import sys
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
import numpy as np

# Colours that stay distinct under colour blindness (Okabe and Ito).
BLUE = "#0072b2"
ORANGE = "#e69f00"
GREY = "#666666"


def make_panels(*titles: str, height: float = 2.4, share: bool = True) -> Any:
    _, panels = plt.subplots(
        1, len(titles), figsize=(7.5, height), sharex=share, sharey=share, layout="constrained")
    for panel, title in zip(panels, titles):
        panel.set_title(title)
    return panels


def draw_histograms(panel: Any, bins: Any, unit: str, samples: dict[str, Any]) -> None:
    """Draws the first sample filled, and the second as an outline."""
    styles = [{"fill": True, "color": BLUE, "alpha": 0.4}, {"color": ORANGE, "linewidth": 2}]
    for (label, sample), style in zip(samples.items(), styles):
        panel.stairs(np.histogram(sample, bins)[0], bins, label=label, **style)
    panel.set(xlabel=unit, ylabel="runs")
    panel.label_outer()
    panel.margins(y=0.3)
    panel.legend()


def draw_samples(data: Any) -> None:
    times = data["route_times"]
    left, right = make_panels(
        "Source input: 3 minutes per stop", "Follow-up input: 6 minutes per stop")
    bins = np.arange(0, 120, 3)
    draw_histograms(left, bins, "minutes", {"source": times["source"]})
    draw_histograms(right, bins, "minutes", {
        "expected: source × 2": 2 * np.array(times["source"]), "follow-up": times["follow_up"]})


def draw_shift_and_spread(data: Any) -> None:
    times = data["route_times"]
    for panel, key in zip(make_panels("A shift", "A change of spread"), ("shifted", "narrower")):
        draw_histograms(panel, np.arange(10, 76, 1.5), "minutes", {
            f"{name}: mean {np.mean(sample):.0f}, SD {np.std(sample):.1f}": sample
            for name, sample in (("expected", times["source"]), ("follow-up", times[key]))})


def draw_power(data: Any) -> None:
    points = data["power"]
    shifts = [point["shift"] for point in points]
    left, right = make_panels("Checks that fail (%)", "Median sample size", share=False)
    left.plot(shifts, [100 * np.mean(point["failed"]) for point in points], "o-", color=BLUE)
    left.axhline(95, color=GREY, linestyle=":")
    left.text(0.4, 92, "Power", color=GREY, ha="right", va="top")
    right.plot(shifts, [np.median(point["runs"]) for point in points], "o-", color=BLUE)
    right.set_ylim(bottom=0)
    for panel in (left, right):
        panel.axvline(0.1, color=GREY, linestyle=":")
        panel.text(0.105, 0.05, "Detect", color=GREY, transform=panel.get_xaxis_transform())
        panel.set_xlabel("true shift, in standard deviations")


def draw_routes(data: Any) -> None:
    panels = make_panels("Source", "Follow-up: reversed", "Follow-up: one stop removed", height=2.2)
    for panel, route in zip(panels, data["routes"]):
        points = np.array(route["points"])
        panel.plot(*points.T, "o", color=BLUE)
        for start, end in zip(points, np.roll(points, -1, axis=0)):
            panel.annotate("", end, start, arrowprops={"arrowstyle": "-|>", "color": BLUE})
        panel.set(xlabel=f"length {route['length']:.2f}", xticks=[], yticks=[])
        panel.spines[:].set_visible(False)


def draw_molecules(data: Any) -> None:
    panels = make_panels("Fixed Gillespie sampler", "Buggy Gillespie sampler")
    for panel, (source, follow_up) in zip(panels, data["molecules"]):
        draw_histograms(panel, np.arange(0, 50) - 0.5, "molecules",
                        {"source: 50 reports": source, "follow-up: 5 reports": follow_up})


def draw_schedule(data: Any) -> None:
    _, panel = plt.subplots(figsize=(7.5, 1.7), layout="constrained")
    for name, schedule in zip(("One nurse", "Two nurses"), data["doctor"]):
        for (start, patient), end in zip(schedule["starts"], schedule["ends"]):
            if start >= 260:
                colour = ORANGE if patient == 4 else BLUE
                bar = panel.barh(name, end - start, left=start, color=colour, alpha=0.5, ec="white")
                panel.bar_label(bar, [f"patient {patient}"], label_type="center")
    panel.set(title="The doctor's last steps", xlabel="minute")
    panel.invert_yaxis()


def draw_glucose(data: Any) -> None:
    panels = make_panels("Correct equations", "Seeded fault: one term omits the weight")
    for panel, (source, follow_up) in zip(panels, data["glucose"]):
        panel.plot(source, color=BLUE, alpha=0.5, linewidth=4, label="source")
        panel.plot(follow_up, "--", color=ORANGE, linewidth=2, label="follow-up: × 1.7")
        panel.set_xlabel("minute")
    panels[0].set_ylabel("glucose (mmol/L)")
    panels[0].legend()


def draw_neighbours(data: Any) -> None:
    panels = make_panels("Source", "Follow-up (MR-5.2)", height=2.7)
    for panel, problem in zip(panels, data["neighbours"]):
        rows, labels, query = (np.array(problem[key]) for key in ("rows", "labels", "query"))
        for row in rows[np.argsort(np.linalg.norm(rows - query, axis=1))[:3]]:
            panel.plot(*row, "o", ms=10, mfc="none", color=GREY)
        for label, (colour, marker) in enumerate(((BLUE, "o"), (ORANGE, "s"))):
            panel.plot(*rows[labels == label].T, marker, color=colour, ms=4, label=f"class {label}")
        panel.plot(*query, "k*", ms=7, label="query")
        panel.set(xlabel=f"3-NN predicts class {problem['prediction']}", xticks=[], yticks=[])
    panels[1].legend(loc="upper left", bbox_to_anchor=(1, 1))


def draw_leaves(data: Any) -> None:
    images = data["leaves"]
    panels = make_panels(*(image["name"] for image in images), height=1.2, share=False)
    for panel, image in zip(panels, images):
        panel.imshow(np.reshape(image["bgr"], (-1, image["width"], 3))[:, :, ::-1])
        panel.set_axis_off()


def draw_sensitivity(data: Any) -> None:
    integrals = data["integrals"]
    panels = make_panels(*(f"sin x from {each['from']:g} to {each['to']:g}" for each in integrals))
    for panel, integral in zip(panels, integrals):
        x = np.linspace(integral["from"], integral["to"], 41)
        panel.fill_between(x, np.sin(x), color=BLUE, alpha=0.4)
        panel.plot(x[0], np.sin(x[0]), "o", color=ORANGE, label="the term that the mutant omits")
        original, mutant = integral["original"], integral["mutant"]
        sensitivity = abs((mutant - original) / original)
        panel.set_xlabel(f"original {original:.3g}, mutant {mutant:.3g}: S = {sensitivity:.3g}")
    panels[0].legend(loc="lower left")


def draw_dimerisation(data: Any) -> None:
    samples = data["dimerisation"]
    probabilities = np.diff(samples["exact_cdfs"], prepend=0)
    counts = np.arange(probabilities.shape[1])
    mean = probabilities @ counts
    deviation = np.sqrt(probabilities @ counts**2 - mean**2)
    times = np.arange(1, len(mean) + 1)
    left, right = make_panels(
        "Monomers in five runs", "Error of the mean of 10,000 runs, in SDs", share=False)
    left.fill_between(times, mean - 2 * deviation, mean + 2 * deviation,
                      color=GREY, alpha=0.2, linewidth=0, label="exact mean ± 2 SDs")
    left.plot(times, np.transpose(samples["correct"][:5]), color=BLUE, linewidth=0.8)
    for label, colour, style in (("correct", BLUE, "-"), ("propensity fault", ORANGE, "--")):
        error = (np.mean(samples[label], axis=0) - mean) / deviation
        right.plot(times, error, style, color=colour, linewidth=2, label=label)
    right.axhline(0, color=GREY, linestyle=":")
    right.set_ylim(-0.13, 0.04)
    for panel in (left, right):
        panel.set_xlabel("time")
    left.legend()
    right.legend(loc="center right")


def draw_profit_pairs(data: Any) -> None:
    profits = data["profits"]
    left, right = make_panels(
        "Doubling price: an order", "Doubling all three prices: a factor of 2", height=2.8)
    for panel, follow_up in ((left, "price"), (right, "all_prices")):
        panel.scatter(profits["source"], profits[follow_up], s=12, color=BLUE)
        panel.axline((0, 0), slope=1, color=GREY, linestyle=":", label="unchanged")
        panel.set(xlabel="source profit", ylabel="follow-up profit")
        panel.label_outer()
    right.axline((0, 0), slope=2, color=ORANGE, linewidth=1, label="doubled", zorder=0)
    right.legend()


FIGURES = {
    "primer_samples.svg": draw_samples,
    "primer_shift_spread.svg": draw_shift_and_spread,
    "primer_power.svg": draw_power,
    "lesson_1.svg": draw_routes,
    "lesson_2.svg": draw_molecules,
    "lesson_3.svg": draw_schedule,
    "lesson_4.svg": draw_glucose,
    "lesson_5.svg": draw_neighbours,
    "lesson_6.jpg": draw_leaves,
    "lesson_7.svg": draw_sensitivity,
    "lesson_8.svg": draw_dimerisation,
    "lesson_9.svg": draw_profit_pairs,
}


def main() -> None:
    plt.switch_backend("agg")
    plt.rcParams.update({
        "font.size": 9, "axes.titlesize": 9, "legend.frameon": False, "savefig.dpi": 120,
        "axes.spines.top": False, "axes.spines.right": False,
        # Text stays text, and equal data gives an equal file.
        "svg.fonttype": "none", "svg.hashsalt": "metamorph"})
    data = json.load(sys.stdin)
    for name, draw in FIGURES.items():
        draw(data)
        options = {"metadata": {"Date": None}} if name.endswith(".svg") else {}
        plt.savefig(Path(sys.argv[1]) / name, **options)
        plt.close()


if __name__ == "__main__":
    main()
