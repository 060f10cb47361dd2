#ifndef METAMORPH_TESTS_SUPPORT_MATCHERS_H_
#define METAMORPH_TESTS_SUPPORT_MATCHERS_H_

#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <string>
#include <vector>

#include "metamorph/metamorph.h"

namespace metamorph::test {

using internal::ErrorCode;
using internal::ErrorValue;
using internal::Stage;

// For EXPECT_TRUE: the result has this verdict, and its report contains `text`.
inline testing::AssertionResult HasVerdict(Verdict verdict, const Result& result,
                                           const std::string& text = "") {
  const std::string report = result.report();
  if (result.verdict() == verdict && report.find(text) != std::string::npos)
    return testing::AssertionSuccess();
  return testing::AssertionFailure()
         << "expected " << verdict << " with \"" << text << "\", but got:\n"
         << report;
}

inline testing::AssertionResult IsViolated(const Result& result, const std::string& text) {
  return HasVerdict(Verdict::kViolated, result, text);
}

// Whether the error has this code, and its first values are `values`.
inline bool MatchesError(const internal::CheckError& error, ErrorCode code,
                         const std::vector<ErrorValue>& values) {
  return error.code == code && std::ranges::mismatch(values, error.values).in1 == values.end();
}

inline testing::AssertionResult IsError(const Result& result, ErrorCode code,
                                        const std::vector<ErrorValue>& values = {}) {
  if (result.verdict() == Verdict::kError && MatchesError(result.findings().error, code, values)) {
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure() << "expected another error, but got:\n" << result;
}

// Sets an environment variable for its lifetime. Empty counts as unset.
class ScopedVariable {
 public:
  ScopedVariable(const char* name, const char* value) : name_(name) {
    if (const char* previous = std::getenv(name)) previous_value_ = previous;
    setenv(name, value, 1);
  }
  ~ScopedVariable() { setenv(name_, previous_value_.c_str(), 1); }

 private:
  const char* name_;
  std::string previous_value_;
};

}  // namespace metamorph::test

#endif  // METAMORPH_TESTS_SUPPORT_MATCHERS_H_
