#include <boost/algorithm/string/replace.hpp>
#include <iostream>

#include "gtest/cluster.h"
#include "gtest/environment.h"
#include "gtest/records.h"
#include "metamorph/metamorph.h"

namespace metamorph::internal {

bool AssertionState::Evaluate(const Result& result) {
  is_evaluated_ = true;
  const auto& [arguments, file, line, expected_verdict] = call_site_;
  const std::string location = file + (":" + std::to_string(line));
  const bool has_expected_verdict = result.verdict() == expected_verdict;
  const bool expects_violation = expected_verdict == Verdict::kViolated;
  // Mutation analysis reads this, since such a failure is no evidence against a mutant.
  if (expects_violation) testing::Test::RecordProperty("metamorph_expects_violation", location);
  const std::string record_error =
      IsReportingProcess() ? RecordAssertion(result, expected_verdict, file, line) : "";
  const bool passes = has_expected_verdict && record_error.empty();
  // A recording checks nothing, so it must not look like a pass.
  const std::optional<BaselineFindings>& baseline = result.findings().baseline;
  if (passes && !(baseline && baseline->is_recorded) && !ReadEnvironment().verbose) return true;

  if (!record_error.empty()) message_ = record_error + "\n";
  if (expects_violation)
    message_ += has_expected_verdict ? "As expected:\n" : "Expected a violation, but got this:\n";
  // The newline separates a streamed message from the replay command.
  message_ += result.report() + "\n";
  // ctest reports a test as skipped if its output contains this, even if it failed.
  boost::replace_all(message_, "[  SKIPPED ]", "[ SKIPPED ]");
  if (passes && IsReportingProcess()) std::cout << location << ": " << message_ << std::flush;
  return passes;
}

}  // namespace metamorph::internal
