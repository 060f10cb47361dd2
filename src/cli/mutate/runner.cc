#include "cli/mutate/runner.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "cli/mutate/sensitivity.h"
#include "cli/mutate/system.h"

namespace metamorph::mutate {
namespace {

using Kind = TestOutcome::Kind;
using TestPrograms = std::vector<TestProgram>;

// Tests that are faster than process startup run as a batch, in one process.
constexpr double kFastTestSeconds = 0.003;
constexpr std::size_t kMaxBatchSize = 256;  // Keeps the filter below the argument length limit.

// A loop counts as infinite above factor * (its iteration bound in the original) + margin.
constexpr std::size_t kIterationLimitFactor = 100;
constexpr std::size_t kIterationLimitMargin = 100'000;

std::string FormatVariable(const char* name, std::size_t value) {
  return std::string("METAMORPH_") + name + "=" + std::to_string(value);
}

const std::vector<double>* FindOutput(const RecordedOutputs& outputs, const std::string& name,
                                      std::size_t index_hint) {
  if (index_hint < outputs.size() && outputs[index_hint].first == name) {
    return &outputs[index_hint].second;
  }
  const auto found = std::ranges::find(outputs, name, &RecordedOutputs::value_type::first);
  return found == outputs.end() ? nullptr : &found->second;
}

std::vector<TestDescriptor> ListAllTests(const TestPrograms& programs, const std::string& filter) {
  std::vector<TestDescriptor> tests;
  for (std::size_t i = 0; i < programs.size(); ++i) {
    for (TestDescriptor& test : programs[i].ListTests(filter)) {
      test.program = i;
      if (programs.size() > 1) test.display_name = programs[i].GetName() + ": " + test.name;
      tests.push_back(std::move(test));
    }
  }
  return tests;
}

ProcessResult RunOriginal(const TestPrograms& programs, const TestDescriptor& test) {
  const TestProgram& program = programs[test.program];
  const std::filesystem::path log = program.GetScratchPath(".log");
  ProcessResult result = program.Run({test.name}, {}, log);
  const TestOutcome& outcome = result.outcomes.at(test.name);
  if (outcome.detects_mutant()) {
    const std::string output = ReadFile(log);
    const bool is_out_of_memory = output.find("bad_alloc") != std::string::npos;
    throw std::runtime_error(
        test.display_name + " fails without any mutant, so no mutant was run. " +
        (is_out_of_memory ? "Try a larger --memory." : outcome.signal) + "\n" + output);
  }
  return result;
}

// An output becomes a reference only if a second run reproduces it.
void AddReferences(Baseline& baseline, const TestPrograms& programs, int job_count) {
  std::vector<RecordedOutputs> repeated_outputs(baseline.tests.size());
  RunInParallel("", repeated_outputs.size(), job_count, [&](std::size_t test) {
    if (baseline.GetOutcome(test).outputs.empty()) return;
    repeated_outputs[test] =
        RunOriginal(programs, baseline.tests[test]).outcomes.begin()->second.outputs;
  });
  for (std::size_t test = 0; test < repeated_outputs.size(); ++test) {
    std::size_t output_index = 0;
    for (const auto& [name, values] : baseline.GetOutcome(test).outputs) {
      const std::vector<double>* second = FindOutput(repeated_outputs[test], name, output_index++);
      const bool is_repeatable = second != nullptr && *second == values;
      const std::string rejection_reason = ValidateReferenceOutput(values).value_or(
          is_repeatable ? "" : "the original varies between runs");
      (rejection_reason.empty() ? baseline.references : baseline.rejected_references)
          .push_back({test, name, values, rejection_reason});
    }
  }
}

// In a batch, tests that interfere with each other would appear to kill every mutant.
bool CanBatchFastTests(const Baseline& baseline, const TestPrograms& programs,
                       std::size_t program) {
  std::vector<std::vector<std::string>> batches(1);
  for (std::size_t test = 0; test < baseline.tests.size(); ++test) {
    if (baseline.tests[test].program != program ||
        baseline.GetOutcome(test).cpu_seconds > kFastTestSeconds) {
      continue;
    }
    if (batches.back().size() == kMaxBatchSize) batches.emplace_back();
    batches.back().push_back(baseline.tests[test].name);
  }
  std::map<std::string, TestOutcome> outcomes;
  for (const std::vector<std::string>& names : batches) {
    if (names.size() > 1) outcomes.merge(programs[program].Run(names, {}).outcomes);
  }
  return std::ranges::none_of(outcomes,
                              [](const auto& test) { return test.second.detects_mutant(); }) &&
         std::ranges::all_of(baseline.references, [&](const ReferenceOutput& reference) {
           const TestDescriptor& test = baseline.tests[reference.test];
           const auto outcome = outcomes.find(test.name);
           if (test.program != program || outcome == outcomes.end()) return true;
           const std::vector<double>* values =
               FindOutput(outcome->second.outputs, reference.name, 0);
           return values != nullptr && *values == reference.values;
         });
}

std::string DescribeDetection(const TestOutcome& outcome) {
  if (outcome.kind == Kind::kFailed) return "a test failed";
  if (outcome.kind == Kind::kIterationLimit) return "a loop exceeded its iteration limit";
  if (outcome.kind == Kind::kTimeLimit) return "a test exceeded its time limit";
  return "crashed: " +
         (outcome.signal.empty() ? "the program exited or failed outside a test" : outcome.signal);
}

class MutantRunner {
 public:
  MutantRunner(const Plan& plan, const TestPrograms& programs, const Baseline& baseline,
               const Options& options)
      : programs_(programs),
        baseline_(baseline),
        options_(options),
        references_by_test_(baseline.tests.size()) {
    std::vector<std::size_t> iteration_bounds(plan.loops.size());
    for (std::size_t test = 0; test < baseline.tests.size(); ++test) {
      const ProcessResult& run = baseline.isolated_runs[test];
      for (const std::size_t site : run.sites) tests_by_site_[site].push_back(test);
      for (const auto& [loop, bound] : run.iteration_bounds) {
        iteration_bounds.at(loop) = std::max(iteration_bounds.at(loop), bound);
      }
    }
    // A loop that the original never entered has no iteration bound, and so no limit.
    for (const std::size_t bound : iteration_bounds) {
      const std::size_t limit =
          bound == 0 ? 0 : kIterationLimitFactor * bound + kIterationLimitMargin;
      iteration_limits_ += std::to_string(limit) + " ";
    }
    for (std::size_t i = 0; i < baseline.references.size(); ++i) {
      references_by_test_[baseline.references[i].test].push_back(i);
    }
  }

  void EvaluateMutant(Mutant& mutant, std::size_t id) const {
    const auto covering_tests = tests_by_site_.find(mutant.site_id);
    if (covering_tests == tests_by_site_.end()) {
      mutant.status = Status::kNoCoverage;
      return;
    }
    mutant.covered_by = covering_tests->second;
    mutant.status = Status::kSurvived;
    const auto has_no_reference = [&](std::size_t test) {
      return references_by_test_[test].empty();
    };
    if (!std::ranges::all_of(mutant.covered_by, has_no_reference)) {
      mutant.sensitivity.assign(baseline_.references.size(), 0);
    }
    std::vector<std::size_t> pending_tests = mutant.covered_by;
    std::ranges::stable_sort(pending_tests, {}, [&](std::size_t test) { return GetCost(test); });

    while (!pending_tests.empty()) {
      const std::vector<std::size_t> batch = GetNextBatch(pending_tests);
      const ProcessResult result = RunBatch(mutant, id, batch);
      for (const std::size_t test : batch) {
        const auto found = result.outcomes.find(baseline_.tests[test].name);
        if (found == result.outcomes.end()) continue;  // The process ended before it.
        const TestOutcome& outcome = found->second;
        std::erase(pending_tests, test);
        MeasureSensitivity(mutant, test, outcome);
        if (!RecordDetection(mutant, test, outcome) || outcome.kind != Kind::kTimeLimit) continue;
        // Each further test would probably reach the time limit too.
        for (const std::size_t other : pending_tests) MeasureSensitivity(mutant, other, outcome);
        pending_tests.clear();
      }
      if (!mutant.killed_by.empty() && !options_.matrix) {
        std::erase_if(pending_tests, has_no_reference);
      }
    }
    std::ranges::sort(mutant.killed_by);
  }

 private:
  // Fast tests have equal cost, so that timing noise does not change their order.
  double GetCost(std::size_t test) const {
    return std::max(baseline_.GetOutcome(test).cpu_seconds, kFastTestSeconds);
  }

  std::vector<std::size_t> GetNextBatch(const std::vector<std::size_t>& pending_tests) const {
    std::vector<std::size_t> batch = {pending_tests.front()};
    const std::size_t program = baseline_.tests[batch.front()].program;
    const std::size_t max_size = baseline_.can_batch_tests[program] ? kMaxBatchSize : 1;
    while (batch.size() < std::min(pending_tests.size(), max_size)) {
      const std::size_t test = pending_tests[batch.size()];
      if (GetCost(test) > kFastTestSeconds || baseline_.tests[test].program != program) break;
      batch.push_back(test);
    }
    return batch;
  }

  ProcessResult RunBatch(const Mutant& mutant, std::size_t id,
                         const std::vector<std::size_t>& batch) const {
    const ProcessResult& first_run = baseline_.isolated_runs[batch.front()];
    std::vector<std::string> names;
    double baseline_seconds = first_run.cpu_seconds;
    bool is_fail_fast = !options_.matrix;
    for (const std::size_t test : batch) {
      names.push_back(baseline_.tests[test].name);
      if (test != batch.front()) baseline_seconds += baseline_.GetOutcome(test).cpu_seconds;
      is_fail_fast = is_fail_fast && references_by_test_[test].empty();
    }
    const double cpu_limit = std::ceil(options_.time_factor * baseline_seconds + 0.5);
    // The wall time limit stops a mutant that blocks. Its margin allows for a loaded machine.
    const double wall_limit = 10 * cpu_limit + 3 * first_run.wall_seconds;
    return programs_[baseline_.tests[batch.front()].program].Run(
        names, {FormatVariable("MUTANT", id), FormatVariable("MUTATION_SITE", mutant.site_id),
                FormatVariable("MUTATION_FAIL_FAST", is_fail_fast ? 1 : 0),
                FormatVariable("MUTATION_CPU_SECONDS", static_cast<std::size_t>(cpu_limit)),
                FormatVariable("MUTATION_WALL_SECONDS", static_cast<std::size_t>(wall_limit)),
                "METAMORPH_MUTATION_ITERATION_LIMITS=" + iteration_limits_});
  }

  // Returns whether `test` detected the mutant.
  bool RecordDetection(Mutant& mutant, std::size_t test, const TestOutcome& outcome) const {
    if (!outcome.detects_mutant()) return false;
    // A mutant that masks an expected violation makes the check use a far larger sample size.
    if (outcome.kind == Kind::kTimeLimit && baseline_.GetOutcome(test).expects_violation)
      return false;
    if (mutant.killed_by.empty()) {
      const bool is_timeout =
          outcome.kind == Kind::kIterationLimit || outcome.kind == Kind::kTimeLimit;
      mutant.status = is_timeout ? Status::kTimeout : Status::kKilled;
      mutant.reason = DescribeDetection(outcome);
    }
    mutant.killed_by.push_back(test);
    return true;
  }

  void MeasureSensitivity(Mutant& mutant, std::size_t test, const TestOutcome& outcome) const {
    bool is_any_missing = false;
    std::size_t output_index = 0;
    for (const std::size_t i : references_by_test_[test]) {
      const ReferenceOutput& reference = baseline_.references[i];
      const std::vector<double>* values =
          FindOutput(outcome.outputs, reference.name, output_index++);
      is_any_missing = is_any_missing || values == nullptr;
      mutant.sensitivity[i] =
          values == nullptr ? kErrorSensitivity
                            : ComputeSensitivity(reference.values, *values, options_.elementwise);
    }
    if (outcome.is_aborted() && !is_any_missing && output_index > 0) {
      mutant.sensitivity[references_by_test_[test].back()] = kErrorSensitivity;
    }
  }

  const TestPrograms& programs_;
  const Baseline& baseline_;
  const Options& options_;
  std::map<std::size_t, std::vector<std::size_t>> tests_by_site_;
  std::vector<std::vector<std::size_t>> references_by_test_;
  std::string iteration_limits_;
};

}  // namespace

Baseline RunBaseline(const TestPrograms& programs, const Options& options) {
  const std::vector<TestDescriptor> tests = ListAllTests(programs, options.filter);
  std::vector<ProcessResult> results(tests.size());
  RunInParallel("Running the original", tests.size(), options.jobs,
                [&](std::size_t i) { results[i] = RunOriginal(programs, tests[i]); });

  Baseline baseline;
  for (std::size_t i = 0; i < tests.size(); ++i) {
    if (results[i].outcomes.at(tests[i].name).kind == Kind::kSkipped) {
      ++baseline.skipped_count;
    } else {
      baseline.tests.push_back(tests[i]);
      baseline.isolated_runs.push_back(std::move(results[i]));
    }
  }
  if (baseline.tests.empty()) {
    throw std::runtime_error("no test that could kill a mutant matches the filter \"" +
                             options.filter + "\"");
  }
  AddReferences(baseline, programs, options.jobs);
  for (std::size_t program = 0; program < programs.size(); ++program) {
    baseline.can_batch_tests.push_back(CanBatchFastTests(baseline, programs, program));
  }
  return baseline;
}

void RunMutants(Plan& plan, const TestPrograms& programs, const Baseline& baseline,
                const Options& options) {
  std::vector<std::size_t> pending_indices;
  for (std::size_t i = 0; i < plan.mutants.size(); ++i) {
    if (plan.mutants[i].status == Status::kPending) pending_indices.push_back(i);
  }
  const MutantRunner runner(plan, programs, baseline, options);
  RunInParallel("Running mutants", pending_indices.size(), options.jobs, [&](std::size_t i) {
    runner.EvaluateMutant(plan.mutants[pending_indices[i]], pending_indices[i] + 1);
  });
}

}  // namespace metamorph::mutate
