"""The compile time that metamorph and RapidCheck add to a plain GoogleTest file."""

import resource
import subprocess

# Each is a header, and the body of test number N.
FILES: dict[str, tuple[str, str]] = {
    "GoogleTest": ("gtest/gtest.h", "EXPECT_NEAR(std::sin(N + 6.28), std::sin(N), 0.1);"),
    "metamorph": (
        "metamorph/metamorph.h",
        "EXPECT_METAMORPHIC([](double x) { return std::sin(x + N); },"
        " metamorph::Uniform(-10.0, 10.0), metamorph::Add(6.28), metamorph::Unchanged());",
    ),
    "RapidCheck": (
        "rapidcheck.h",
        "EXPECT_TRUE(rc::check([](double x) {"
        " RC_ASSERT(std::abs(std::sin(x + N + 6.28) - std::sin(x + N)) < 0.1); }));",
    ),
}


def cpu_seconds(name: str, tests: int, level: str) -> float:
    header, body = FILES[name]
    source = f"#include <gtest/gtest.h>\n#include <cmath>\n#include <{header}>\n"
    for i in range(tests):
        source += f"TEST(A, B{i}) {{ constexpr int N = {i}; {body} }}\n"
    times = []
    for _ in range(3):
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        command = ["c++", "-std=c++20", level, "-Iinclude", "-xc++", "-c", "-", "-o", "/dev/null"]
        subprocess.run(command, input=source, text=True, check=True)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        times.append(after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime)
    return min(times)


def main() -> None:
    print("Compile time added to a GoogleTest file, headers included")
    for level in ("-O0", "-O2"):
        for tests in (1, 20):
            plain, ours, peer = (cpu_seconds(name, tests, level) for name in FILES)
            print(
                f"  {level}, {tests:2} assertions  {ours - plain:5.2f} s; RapidCheck"
                f" {peer - plain:5.2f} s  {(ours - plain) / (peer - plain):4.2f} of its time"
            )


if __name__ == "__main__":
    main()
