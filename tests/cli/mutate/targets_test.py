"""Builds mutation targets as a user does: in a project of their own, from the installed package."""

import json
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any

TEST_DIRECTORY = Path(__file__).resolve().parent
Json = dict[str, Any]


def run_command(*command: object, **variables: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run([str(argument) for argument in command], encoding="utf-8", check=False,
                          errors="replace", stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                          env={**os.environ, "METAMORPH_CHANGED_SINCE": "", **variables})


def run_checked(*command: object, **variables: str) -> str:
    process = run_command(*command, **variables)
    assert process.returncode == 0, process.stdout
    return process.stdout


class Project:
    """A copy of a project under data/, in a directory whose name needs quoting."""

    def __init__(self, case: type[unittest.TestCase], *options: str, name: str = "project") -> None:
        directory = tempfile.TemporaryDirectory(prefix="my project ")
        case.addClassCleanup(directory.cleanup)
        prefix, self.source, self.build = (Path(directory.name, part) for part in "psb")
        shutil.copytree(TEST_DIRECTORY / "data" / name, self.source)
        run_checked("cmake", "--install", os.environ["METAMORPH_BUILD"], "--prefix", prefix)
        run_checked("cmake", "-S", self.source, "-B", self.build,
                    f"-DCMAKE_PREFIX_PATH={prefix}", *options)

    def build_target(self, target: str, **variables: str) -> subprocess.CompletedProcess[str]:
        return run_command("cmake", "--build", self.build, "--target", target, **variables)

    def run_analysis(self, target: str, **variables: str) -> tuple[str, Json]:
        output = run_checked("cmake", "--build", self.build, "--target", target, **variables)
        return output, self.read_report(target)

    def read_report(self, target: str, name: str = "mutation.json") -> Json:
        return json.loads((self.build / "mutation" / target / name).read_bytes())

    def read_files(self) -> dict[Path, bytes]:
        return {path: path.read_bytes() for path in self.source.iterdir()}


def list_mutants(report: Json) -> list[Json]:
    return [mutant for file in report["files"].values() for mutant in file["mutants"]]


def find_mutant(report: Json, function: str, description: str) -> Json:
    return next(mutant for mutant in list_mutants(report)
                if (mutant["function"], mutant["description"]) == (function, description))


def get_test_names(report: Json) -> dict[str, str]:
    return {test["id"]: test["name"]
            for file in report["testFiles"].values() for test in file["tests"]}


def list_results(report: Json) -> list[tuple[Json, str, str]]:
    return [(m["location"], m["description"], m["status"]) for m in list_mutants(report)]


class Statuses(unittest.TestCase):
    """With Make, and the code in a shared library."""

    @classmethod
    def setUpClass(cls) -> None:
        cls.project = Project(cls, "-G", "Unix Makefiles")
        cls.original_files = cls.project.read_files()
        cls.output, cls.report = cls.project.run_analysis(
            "statuses_mutants", METAMORPH_UPDATE_BASELINES="1", METAMORPH_RUN="0:0:0")
        cls.tests = get_test_names(cls.report)

    def test_assigns_each_status(self) -> None:
        for function, change, status, reason in [
            ("IsAdult", "changed >= to <=", "Killed", "a test failed"),
            ("IsAdult", "changed >= to >", "Survived", ""),
            ("GetValueOrZero", "changed == to !=", "Killed", "crashed"),
            ("ComputeBitWidthParity", "deleted n >>= 1U", "Timeout", "iteration limit"),
            ("RetryOnce", "deleted again = {}", "Timeout", "time limit"),
            ("Allocate", "negated huge", "Killed", ""),  # Only because memory is capped.
            ("GetAgeOfMajority", "changed 18 to 0", "Killed", ""),  # Before main.
            ("GetAgeOfMajority", "changed * to /", "NoCoverage", ""),
            ("DoubleValue", "changed + to -", "Survived", ""),  # Masks an expected violation.
            ("TripleValue", "changed * to /", "Killed", "a test failed"),  # In the same test.
        ]:
            with self.subTest(function=function, change=change):
                mutant = find_mutant(self.report, function, change)
                self.assertEqual(mutant["status"], status)
                self.assertIn(reason, mutant.get("statusReason", ""))

    def test_every_operator_is_used(self) -> None:
        self.assertEqual({mutant["mutatorName"] for mutant in list_mutants(self.report)},
                         {"arithmetic", "relational", "logical", "constant", "off-by-one",
                          "negation", "deletion", "assignment"})

    def test_lists_the_covering_and_killing_tests(self) -> None:
        mutant = find_mutant(self.report, "GetAgeOfMajority", "changed 18 to 0")
        self.assertEqual([self.tests[test] for test in mutant["killedBy"]], ["Adult.Child"])
        mutant = find_mutant(self.report, "IsAdult", "changed >= to <=")
        for key in "coveredBy", "killedBy":
            self.assertEqual([self.tests[test] for test in mutant[key]],
                             ["Adult.Child", "Adult.Parent"])

    def test_a_timeout_in_a_test_that_expects_a_violation_is_no_kill(self) -> None:
        mutant = find_mutant(self.report, "RetryOnce", "deleted again = {}")
        self.assertIn("Faults.RetryOnce", [self.tests[test] for test in mutant["coveredBy"]])
        self.assertEqual([self.tests[test] for test in mutant["killedBy"]], ["Loops.RetryOnce"])

    def test_mutants_cannot_update_baselines(self) -> None:
        # The analysis uses a test only if it passes on the original code.
        self.assertIn("Environment.UpdatesNoBaseline", self.tests.values())

    def test_the_reduced_suite_kills_every_killed_mutant(self) -> None:
        selected_ids = {entry["id"] for entry in self.report["smallSuite"]}
        self.assertLess(len(selected_ids), len(self.tests))
        for mutant in list_mutants(self.report):
            self.assertEqual(bool(mutant["killedBy"]), bool(selected_ids & set(mutant["killedBy"])))

    def test_prints_the_score_and_the_survivors(self) -> None:
        self.assertIn("statuses.cc:10:36: changed >= to >\n"
                      "    10 | bool IsAdult(int age) { return age >= kAdultAge; }\n"
                      "       |                                    ^~\n", self.output)
        statuses = [mutant["status"] for mutant in list_mutants(self.report)]
        detected = statuses.count("Killed") + statuses.count("Timeout")
        self.assertIn(f"Mutation score: {detected} of {len(statuses)} mutants detected "
                      f"({100 * detected / len(statuses):.3g}%)", self.output)
        covered = detected + statuses.count("Survived")
        self.assertIn(f"Covered score:  {detected} of {covered} covered mutants", self.output)
        self.assertIn("Skipped tests: 1", self.output)

    def test_measures_recorded_outputs(self) -> None:
        report = self.project.read_report("statuses_mutants", "sensitivity.json")
        self.assertEqual({m["description"]: (m["class"], m["s"])
                          for m in report["mutants"] if m["class"] != "equivalent"},
                         {"changed * to /": ("silent", 15 / 16),
                          "changed 4.0 to 0.0": ("large", 1),
                          "changed 4.0 to 3.0": ("silent", 0.25),
                          "changed 4.0 to 5.0": ("silent", 0.25)})
        self.assertEqual([output["name"] for output in report["rejected"]], ["zero"])
        self.assertEqual(report["revealed"], 0.25)
        unmeasured = find_mutant(self.report, "IsAdult", "changed >= to >")
        self.assertNotIn(unmeasured["id"], [mutant["id"] for mutant in report["mutants"]])

    def test_does_not_modify_the_users_sources_or_binaries(self) -> None:
        self.assertEqual(self.project.read_files(), self.original_files)
        self.assertNotIn(b"metamorph_mutation", (self.project.build / "libstatuses.so").read_bytes())

    def test_fails_below_the_minimum_score(self) -> None:
        self.project.run_analysis("low_min_score_mutants")
        process = self.project.build_target("high_min_score_mutants")
        self.assertNotEqual(process.returncode, 0)
        self.assertIn("below the minimum of 99%", process.stdout)
        report = self.project.read_report("high_min_score_mutants")
        self.assertEqual({m["mutatorName"] for m in list_mutants(report)}, {"relational"})
        self.assertEqual(report["config"]["minScore"], 99)

    def test_errors_name_the_cause(self) -> None:
        for target, cause in [("broken_mutants", "Broken.Fails fails without any mutant"),
                              ("unrelated_mutants", "edge_cases.h is neither compiled"),
                              ("no_test_mutants", 'matches the filter "Misspelt.*"')]:
            with self.subTest(target):
                process = self.project.build_target(target)
                self.assertNotEqual(process.returncode, 0)
                self.assertIn(cause, process.stdout)
                self.assertFalse((self.project.build / f"mutation/{target}/mutation.json").exists())

    def test_a_file_saved_on_windows_gives_the_same_results(self) -> None:
        expected = list_results(self.project.run_analysis("low_min_score_mutants")[1])
        path = self.project.source / "statuses.cc"
        self.addCleanup(path.write_bytes, self.original_files[path])
        text = self.original_files[path].replace(b"\n", b"\r\n")
        path.write_bytes(b"\xef\xbb\xbf" + text + b"// caf\xe9")
        self.assertEqual(list_results(self.project.run_analysis("low_min_score_mutants")[1]), expected)

    @unittest.skipUnless("MUTATION_REPORT_SCHEMA" in os.environ, "./run mutants fetches the schema")
    def test_the_report_follows_strykers_schema(self) -> None:
        run_checked("jsonschema", "--instance",
                    self.project.build / "mutation/statuses_mutants/mutation.json",
                    os.environ["MUTATION_REPORT_SCHEMA"])


class EdgeCases(unittest.TestCase):
    """With Ninja, and the code in a header and a static library."""

    @classmethod
    def setUpClass(cls) -> None:
        cls.output, cls.report = Project(cls, "-G", "Ninja").run_analysis("edge_cases_mutants")

    def test_assigns_a_status_to_each_construct(self) -> None:
        for function, change, status in [
            ("Power", "changed * to /", "Killed"),
            ("Power", "changed == to !=", "Ignored"),
            ("NeverInstantiated", "changed + to -", "Ignored"),
            ("Factorial", "changed * to /", "Killed"),
            ("Factorial", "changed <= to <", "Survived"),
            ("DoubleAtCompileTime", "changed * to /", "Ignored"),
            ("cents", "changed 1 to 2", "Killed"),
            ("operator+", "changed + to -", "Killed"),
            ("GetMax", "changed < to >", "Killed"),
            ("AddValues", "changed + to -", "CompileError"),
            ("ComputeTotal", "changed * to /", "Killed"),
            ("UseMacros", "changed LIMIT to (LIMIT + 1)", "Killed"),
            ("UseMacros", "did not mutate SQUARE(x + 1)", "Ignored"),
            ("UseLambdas", "changed + to -", "Killed"),
            ("UseStatements", "deleted break", "Killed"),
            ("UseStatements", "deleted --x", "Timeout"),
            ("SquareUnrolled", "changed *= to /=", "Killed"),
            ("AdvanceState", "changed - to +", "Killed"),
            ("AdvanceState", "changed * to /", "CompileError"),
        ]:
            with self.subTest(function=function, change=change):
                self.assertEqual(find_mutant(self.report, function, change)["status"], status)

    def test_prints_the_excluded_mutants(self) -> None:
        for reason in ("inside a macro", "spans a preprocessor directive",
                       "the change does not compile", "evaluated at compile time"):
            self.assertRegex(self.output, rf"edge_cases\.\w+: \d+ on lines? [\d, ]+ \({reason}\)")

    def test_a_unity_build_with_clang_gives_the_same_results(self) -> None:
        project = Project(type(self), "-G", "Ninja", "-DCMAKE_CXX_COMPILER=clang++-19",
                          "-DCMAKE_UNITY_BUILD=ON")
        _, report = project.run_analysis("edge_cases_mutants")
        self.assertEqual(list_results(report), list_results(self.report))


class PullRequest(unittest.TestCase):
    """Two test programs in a git repository, with DT_RPATH, $ORIGIN and response files."""

    project: Project
    output: str
    report: Json

    @classmethod
    def run_git(cls, *arguments: str) -> None:
        run_checked("git", "-C", cls.project.source, "-c", "user.name=Test", "-c",
                    "user.email=test@example.com", *arguments, GIT_CONFIG_GLOBAL=os.devnull)

    @classmethod
    def setUpClass(cls) -> None:
        cls.project = Project(cls, "-G", "Ninja", name="pull_request")
        cls.run_git("init", "--initial-branch=main")
        cls.run_git("add", ".")
        cls.run_git("commit", "--message=Add the project")
        cls.output, cls.report = cls.project.run_analysis("fare_mutants")

    def get_killing_tests(self, function: str, change: str) -> list[str]:
        names = get_test_names(self.report)
        return [names[test] for test in find_mutant(self.report, function, change)["killedBy"]]

    def edit_source(self, original: str, replacement: str) -> None:
        path = self.project.source / "fare.cc"
        path.write_text(path.read_text().replace(original, replacement))

    def test_attributes_kills_to_each_program_and_test_name(self) -> None:
        self.assertEqual(self.get_killing_tests("ComputeFare", "changed + to -"),
                         ["unit_test: Fare.zone-included", "unit_test: Total.IncludesEveryFare"])
        self.assertEqual(self.get_killing_tests("ApplyDiscount", "changed - to +"),
                         ["unit_test: Fare.zone:included"])
        self.assertEqual(self.get_killing_tests("AddTip", "changed + to -"),
                         ["integration_test: Total.IncludesEveryFare"])
        self.assertIn("unit_test: Fare.gebührenfrei", get_test_names(self.report).values())

    def test_mutates_openmp_code(self) -> None:
        self.assertNotIn("Warning", self.output)
        for change, status in [("changed + to -", "Killed"), ("changed < to <=", "Ignored"),
                               ("changed += to -=", "Ignored")]:
            self.assertEqual(find_mutant(self.report, "SumFares", change)["status"], status)

    def test_a_comment_suppresses_the_listed_operators(self) -> None:
        self.assertEqual(find_mutant(self.report, "IsFree", "changed < to >")["statusReason"],
                         "suppressed by a comment")
        self.assertEqual(find_mutant(self.report, "IsFree", "changed + to -")["status"], "Survived")

    def test_the_score_excludes_uninstantiated_templates(self) -> None:
        self.assertIn("fare.cc: 1 on line 30 (the tests never instantiate this code)", self.output)
        self.assertIn("Mutation score: 4 of 5 mutants detected (80%)", self.output)

    def test_rejects_a_program_that_loads_the_unmutated_library(self) -> None:
        process = self.project.build_target("fare_mutants", LD_PRELOAD="lib/libfare.so")
        self.assertNotEqual(process.returncode, 0)
        self.assertIn("unit_test loaded the unmutated library", process.stdout)

    def test_rejects_an_old_googletest_before_parsing(self) -> None:
        process = self.project.build_target("old_mutants")
        self.assertIn("needs GoogleTest 1.10 or later", process.stdout)
        self.assertNotIn("Parsing", process.stdout)

    def test_mutates_only_the_lines_changed_since_the_merge_base(self) -> None:
        self.addCleanup(self.run_git, "checkout", "--force", "main")
        self.run_git("checkout", "-b", "upstream")
        self.edit_source("fare - 50", "(fare - 50)")
        self.run_git("commit", "--all", "--message=Change the target branch")
        self.run_git("checkout", "-b", "feature", "main")
        self.edit_source("fare + 20", "(fare + 20)")
        self.edit_source("#include <omp.h>\n\n", "#include <omp.h>\n")
        self.run_git("commit", "--all", "--message=Change the feature branch")
        self.edit_source("age + 1", "(age + 1)")
        output, report = self.project.run_analysis("fare_mutants", METAMORPH_CHANGED_SINCE="upstream")
        self.assertEqual({m["function"] for m in list_mutants(report)}, {"AddTip", "IsFree"})
        self.assertIn("since upstream\nMutation score: 1 of 2 mutants", output)

    def test_an_untracked_file_counts_as_changed(self) -> None:
        self.addCleanup(self.run_git, "reset")
        self.run_git("rm", "--cached", "fare.cc")
        _, report = self.project.run_analysis("fare_mutants", METAMORPH_CHANGED_SINCE="HEAD")
        self.assertEqual(list_results(report), list_results(self.report))

    def test_passes_without_changed_lines(self) -> None:
        output, report = self.project.run_analysis("unchanged_mutants")
        self.assertIn("no mutant to evaluate", output)
        self.assertEqual((report["files"], report["config"]["changedSince"]), ({}, "HEAD"))

    def test_rejects_an_unknown_revision(self) -> None:
        for revision in "misspelt", "--stat":
            process = self.project.build_target("fare_mutants", METAMORPH_CHANGED_SINCE=revision)
            self.assertNotEqual(process.returncode, 0)
            self.assertIn(f'with the revision "{revision}"', process.stdout)


class WithoutClang(unittest.TestCase):
    def test_a_mutation_target_names_the_missing_packages(self) -> None:
        with tempfile.TemporaryDirectory() as directory:
            Path(directory, "main.cc").write_text("int main() {}\n")
            Path(directory, "CMakeLists.txt").write_text(f"""
                cmake_minimum_required(VERSION 3.24)
                project(user CXX)
                add_subdirectory("{TEST_DIRECTORY.parents[2]}" metamorph)
                add_executable(suite main.cc)
                metamorph_add_mutation_target(mutants TEST suite MUTATE main.cc)""")
            run_checked("cmake", "-S", directory, "-B", f"{directory}/b", "-DMETAMORPH_WITH_CLANG=OFF")
            run_checked("cmake", "--build", f"{directory}/b", "--target", "suite")
            process = run_command("cmake", "--build", f"{directory}/b", "--target", "mutants")
        self.assertNotEqual(process.returncode, 0)
        self.assertRegex(process.stdout, "apt install .*libclang-19-dev")


if __name__ == "__main__":
    unittest.main()
