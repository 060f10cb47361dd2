#ifndef METAMORPH_METAMORPH_H_
#define METAMORPH_METAMORPH_H_

// Statistical metamorphic testing for GoogleTest.
//
//   namespace mt = metamorph;
//
//   TEST(Sine, RepeatsEveryTwoPi) {
//     EXPECT_METAMORPHIC([](double x) { return std::sin(x); }, mt::Uniform(-10.0, 10.0),
//                        mt::Add(2 * std::numbers::pi), mt::Unchanged());
//   }
//
// The arguments are: subject, source, transformation, relation, options...

#include <gtest/gtest.h>

#include <string>

#include "metamorph/check.h"

// The relation holds in every run.
#define EXPECT_METAMORPHIC(...) \
  METAMORPH_EXPECT_(kHolds, #__VA_ARGS__, ::metamorph::internal::Assert<false>(__VA_ARGS__))
#define ASSERT_METAMORPHIC(...) \
  METAMORPH_ASSERT_(kHolds, #__VA_ARGS__, ::metamorph::internal::Assert<false>(__VA_ARGS__))

// The relation holds in distribution.
#define EXPECT_STAT_METAMORPHIC(...) \
  METAMORPH_EXPECT_(kHolds, #__VA_ARGS__, ::metamorph::internal::Assert<true>(__VA_ARGS__))
#define ASSERT_STAT_METAMORPHIC(...) \
  METAMORPH_ASSERT_(kHolds, #__VA_ARGS__, ::metamorph::internal::Assert<true>(__VA_ARGS__))

// The output has a known mean, distribution or baseline: subject, source, expectation, options...
#define EXPECT_DISTRIBUTION(...) \
  METAMORPH_EXPECT_(kHolds, #__VA_ARGS__, ::metamorph::internal::AssertDistribution(__VA_ARGS__))
#define ASSERT_DISTRIBUTION(...) \
  METAMORPH_ASSERT_(kHolds, #__VA_ARGS__, ::metamorph::internal::AssertDistribution(__VA_ARGS__))

// The Result of a Check function is a violation. An error or an undecided check fails.
#define EXPECT_VIOLATED(...) METAMORPH_EXPECT_(kViolated, #__VA_ARGS__, __VA_ARGS__)
#define ASSERT_VIOLATED(...) METAMORPH_ASSERT_(kViolated, #__VA_ARGS__, __VA_ARGS__)

#define METAMORPH_EXPECT_(...) \
  METAMORPH_ON_FAILURE_(__VA_ARGS__) ADD_FAILURE() << metamorph_assertion_.message()
#define METAMORPH_ASSERT_(...) \
  METAMORPH_ON_FAILURE_(__VA_ARGS__) GTEST_FAIL() << metamorph_assertion_.message()

// A loop, because an `if` would bind to a following `else`.
#define METAMORPH_ON_FAILURE_(expected, arguments, ...)                      \
  for (::metamorph::internal::AssertionState metamorph_assertion_(           \
           {arguments, __FILE__, __LINE__, ::metamorph::Verdict::expected}); \
       !metamorph_assertion_.is_evaluated() && !metamorph_assertion_.Evaluate((__VA_ARGS__));)

namespace metamorph::internal {

// The state of one macro. The check inside it takes its call site.
class AssertionState {
 public:
  explicit AssertionState(const CallSite& call_site) : call_site_(call_site), scope_(call_site) {}

  // Records the result in the current test, and returns whether the assertion passes.
  bool Evaluate(const Result& result);
  bool is_evaluated() const { return is_evaluated_; }
  const std::string& message() const { return message_; }

 private:
  CallSite call_site_;
  ScopedCallSite scope_;
  bool is_evaluated_ = false;
  std::string message_;
};

}  // namespace metamorph::internal

#endif  // METAMORPH_METAMORPH_H_
