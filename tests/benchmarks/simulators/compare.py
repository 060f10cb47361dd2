"""Times the sample simulators beside the same models in SimPy and SciPy, in CPU time."""
import random
import subprocess
import sys
import time
from collections.abc import Iterator

import numpy as np
import simpy
from scipy.integrate import odeint

BEFORE_BED = [("triage", 6), ("clerk", 8)]
IN_BED = [("", 4), ("nurse", 9), ("doctor", 9), ("", 56),
          ("nurse", 10), ("doctor", 17), ("doctor", 9), ("nurse", 12)]
UNITS = {"triage": 1, "clerk": 1, "bed": 12, "doctor": 3, "nurse": 3}


def ours(*args: object) -> list[float]:
    output = subprocess.check_output([sys.argv[1], *map(str, args)], text=True)
    return [float(word) for word in output.split()]


def simpy_department(patients: int, mean_gap: float) -> float:
    """Returns the mean stay."""
    env = simpy.Environment()
    pools = {name: simpy.Resource(env, units) for name, units in UNITS.items()}
    stays: list[float] = []

    def work(steps: list[tuple[str, int]]) -> Iterator[simpy.Event]:
        for needs, minutes in steps:
            duration = random.triangular(0.5 * minutes, 1.5 * minutes)
            if needs:
                with pools[needs].request() as request:
                    yield request
                    yield env.timeout(duration)
            else:
                yield env.timeout(duration)

    def patient() -> Iterator[simpy.Event]:
        arrival = env.now
        yield from work(BEFORE_BED)
        with pools["bed"].request() as request:
            yield request
            yield from work(IN_BED)
        stays.append(env.now - arrival)

    def door() -> Iterator[simpy.Event]:
        for _ in range(patients):
            yield env.timeout(random.expovariate(1 / mean_gap))
            env.process(patient())

    env.process(door())
    env.run()
    return sum(stays) / patients


def hovorka(state: np.ndarray, _minute: float, insulin: float) -> list[float]:
    """The standard 70 kg patient, fed 5 g an hour."""
    d1, d2, s1, s2, i, x1, x2, x3, q1, q2 = state.tolist()
    glucose = q1 / 11.2
    drain = 0.0097 * min(1, glucose / 4.5) + 0.003 * 0.16 * max(0, glucose - 9)
    return [0.8 * 5000 / 180.16 / 60 - d1 / 40, (d1 - d2) / 40, insulin - s1 / 55, (s1 - s2) / 55,
            s2 / (55 * 0.12 * 70) - 0.138 * i, 0.006 * (51.2e-4 * i - x1),
            0.06 * (8.2e-4 * i - x2), 0.03 * (520e-4 * i - x3),
            d2 / 40 + 70 * (0.0161 * max(0, 1 - x3) - drain) - x1 * q1 + 0.066 * q2,
            x1 * q1 - (0.066 + x2) * q2]


def scipy_loop(units_by_hour: list[float]) -> list[float]:
    """Replays our controller's doses, so the peer only solves the equations. Returns glucose."""
    state = np.array([0] * 8 + [12 * 11.2, 0])
    glucose = []
    for units in units_by_hour:
        glucose.append(state[8] / 11.2)
        state = odeint(hovorka, state, [0, 60], args=(units * 1000 / 60,), rtol=1e-6)[-1]
    return glucose


def compare_departments() -> None:
    print("Emergency department, million events a second (arrivals and completed steps)")
    print(f"{'patients':>9} {'load':>10} {'ours':>7} {'SimPy':>7} {'ratio':>6}  mean stays")
    for load, gap in [("steady", 16), ("overloaded", 8)]:
        for patients in [10, 1000, 10_000, 100_000, 1_000_000]:
            rate, stay = ours("department", patients, gap)
            line = f"{patients:9} {load:>10} {rate / 1e6:7.2f}"
            if patients <= 10_000:
                runs = 10_000 // patients
                start = time.process_time()
                peer_stay = [simpy_department(patients, gap) for _ in range(runs)][-1]
                peer = 11 * patients * runs / (time.process_time() - start)
                line += f" {peer / 1e6:7.3f} {rate / peer:6.0f}  {stay:.0f} and {peer_stay:.0f}"
            print(line, flush=True)


def compare_loops() -> None:
    print("\nClosed loop, milliseconds a run")
    print(f"{'hours':>9} {'ours':>8} {'SciPy':>8} {'ratio':>6}  largest gap in glucose")
    for hours in [24, 240, 2400]:
        seconds, *chart = ours("loop", hours)
        runs = 2400 // hours
        start = time.process_time()
        glucose = [scipy_loop(chart[1::2]) for _ in range(runs)][-1]
        peer = (time.process_time() - start) / runs
        gap = np.abs(np.subtract(glucose, chart[::2])).max()
        print(f"{hours:9} {seconds * 1e3:8.3f} {peer * 1e3:8.2f} {peer / seconds:6.0f}  {gap:.1e}")


if __name__ == "__main__":
    random.seed(0)
    compare_departments()
    compare_loops()
