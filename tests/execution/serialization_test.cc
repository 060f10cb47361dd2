#include "execution/serialization.h"

#include <gtest/gtest.h>

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>

namespace metamorph::internal {
namespace {

RunResult MakeResult() {
  RunResult result;
  result.Reset({.claim_count = 2, .arm_count = 3});
  Output& output = result.claims[1].arms[2];
  output.AddWide(static_cast<long double>(INT64_MAX), Cell::Kind::kInteger);
  output.AddWide(1.0L / 3, Cell::Kind::kLongDouble);
  output.AddLabel(std::string("a\0\xff", 3), Cell::Kind::kLabel);
  result.claims[0].SetTypedMismatch("source", "follow-up");
  result.error = {ErrorCode::kException, {7, 0.5, "text"}, Stage::kTransformation};
  result.rejected_input_count = 4;
  result.children.emplace_back().top_k_distance = 0.25;
  return result;
}

TEST(Serialization, RoundTripsAResultWithThreeArms) {
  const RunResult original = MakeResult();
  std::string bytes;
  EncodeRunResult(original, bytes);
  std::string_view unread = bytes;
  RunResult decoded;
  DecodeRunResult(unread, decoded);
  EXPECT_TRUE(unread.empty());
  ASSERT_EQ(decoded.claims.size(), 2U);
  EXPECT_EQ(decoded.claims[1].arms, original.claims[1].arms);
  EXPECT_EQ(decoded.claims[0].follow_up_text, "follow-up");
  EXPECT_EQ(decoded.error.values, original.error.values);
  EXPECT_EQ(decoded.error.stage, Stage::kTransformation);
  EXPECT_EQ(decoded.rejected_input_count, 4);
  EXPECT_EQ(decoded.children.at(0).top_k_distance, 0.25);
}

TEST(Serialization, ThrowsForEveryTruncation) {
  std::string bytes;
  EncodeRunResult(MakeResult(), bytes);
  for (std::size_t size = 0; size < bytes.size(); ++size) {
    std::string_view prefix(bytes.data(), size);
    RunResult decoded;
    EXPECT_THROW(DecodeRunResult(prefix, decoded), std::out_of_range) << size;
  }
}

}  // namespace
}  // namespace metamorph::internal
