#include "format/error_text.h"

#include <gtest/gtest.h>

#include <cstdint>
#include <string>

#include "format/text.h"
#include "support/golden.h"

namespace metamorph::internal {
namespace {

TEST(ErrorText, MatchesTheGoldenFileForEveryCode) {
  std::string text;
  for (int code = 1; code <= static_cast<int>(ErrorCode::kInputDiffersBetweenRanks); ++code) {
    const auto [cause, advice] = FormatError(
        {static_cast<ErrorCode>(code), {"<0>", "<1>", "<2>", "<3>"}, Stage::kFollowUpRun});
    if (!cause.empty())
      text.append(cause).append(advice.empty() ? "" : "\n  ").append(advice).append("\n");
  }
  test::ExpectGoldenText(GOLDEN_DIRECTORY "/errors.txt", text);
}

TEST(ErrorText, FormatsEachTypeOfValue) {
  EXPECT_EQ(FormatError({ErrorCode::kCountOutOfRange, {"Threads", 1, 1024, 0.5}}).cause,
            "The argument of Threads must be an integer from 1 to 1,024, but is 0.5.");
  EXPECT_EQ(FormatError({ErrorCode::kTooManyRejections, {1, 1}}).cause,
            "Assume rejected 1 of 1 input, so too few were checked.");
  EXPECT_EQ(FormatError({ErrorCode::kNanOutput, {""}, Stage::kSourceRun}).cause,
            "The source run returned NaN as the output.");
}

TEST(ErrorText, DoesNotExpandPlaceholdersInValues) {
  EXPECT_EQ(FormatError({ErrorCode::kException, {"T", "{0} {s}"}, Stage::kTransformation}).cause,
            "The transformation threw T: {0} {s}");
}

TEST(FormatPercent, NeverRoundsToZeroOrOneHundred) {
  EXPECT_EQ(FormatPercent(0, 1), "0.0%");
  EXPECT_EQ(FormatPercent(0.0004, 1), "<0.1%");
  EXPECT_EQ(FormatPercent(0.9996, 1), ">99.9%");
  EXPECT_EQ(FormatPercent(1, 1), "100.0%");
  EXPECT_EQ(FormatPercent(0.9999), "99.99%");
}

}  // namespace
}  // namespace metamorph::internal
