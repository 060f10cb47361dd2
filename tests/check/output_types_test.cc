// Structs, enums and text as outputs.

#include <array>
#include <map>
#include <optional>
#include <ostream>
#include <string>
#include <vector>

#include "metamorph/metamorph.h"
#include "support/matchers.h"
#include "support/subjects.h"

namespace metamorph::test {
namespace {

enum class Reply { kAccepted, kBusy, kDenied };

std::ostream& operator<<(std::ostream& out, Reply reply) {
  return out << (reply == Reply::kAccepted ? "yes" : "no");
}

TEST(EnumOutput, ValuesThatPrintAlikeAreDistinct) {
  const auto to_reply = [](int code) { return static_cast<Reply>(code); };
  const Result result = Check(to_reply, 1, Add(1), Unchanged());
  ASSERT_VIOLATED(result);
  EXPECT_EQ(result.findings().example->expected, "no (1)");
  EXPECT_EQ(result.findings().example->observed, "no (2)");
  EXPECT_EQ(Check(to_reply, 0, Add(1), Unchanged()).findings().example->observed, "no");
  EXPECT_VIOLATED(Check([&](int code) { return std::map<Reply, int>{{to_reply(code), 7}}; }, 1,
                        Add(1), Unchanged()));

  const auto draw_reply = [&](int code, Rng& rng) { return to_reply(rng() % 2 == 0 ? 0 : code); };
  EXPECT_TRUE(IsViolated(CheckStat(draw_reply, 1, Add(1), Unchanged()), "no ("));
}

TEST(TextOutput, ANullPointerIsNotDereferenced) {
  const auto get_name = [](int id) { return id == 0 ? "first" : nullptr; };
  EXPECT_TRUE(IsError(Check(get_name, 0, Add(1), Unchanged()), ErrorCode::kNullOutput));
  EXPECT_VIOLATED(
      Check([&](int id) { return std::pair(1, get_name(id)); }, 0, Add(1), Unchanged()));
}

TEST(TextOutput, InvalidUtf8IsEscapedInTheReport) {
  const auto identity = [](const std::string& text) { return text; };
  EXPECT_TRUE(IsViolated(
      Check(identity, std::string("\xe9 \xc3\xa9"), Named("cut\xc3", Reverse()), Unchanged()),
      "\"\\xe9 \xc3\xa9\""));
  // A surrogate, an overlong encoding and a noncharacter.
  EXPECT_EQ(internal::EscapeInvalidUtf8("\xed\xa0\x80|\xc0\xaf|\xef\xbf\xbf"),
            R"(\xed\xa0\x80|\xc0\xaf|\xef\xbf\xbf)");
}

struct Particle {
  std::array<double, 2> velocity;
  int charge;
};

struct Snapshot {
  std::string label;
  std::vector<Particle> particles;
  std::optional<double> energy;
};

Snapshot TakeSnapshot(double speed, Rng& rng) {
  return {"start", {{{DrawNoise(rng), 0}, 1}, {{0, speed + DrawNoise(rng)}, -1}}, 2.0};
}

TEST(StructOutput, IsComparedMemberByMemberWithNames) {
  const Result result = Check(TakeSnapshot, 1.0, Add(1), Unchanged());
  ASSERT_VIOLATED(result);
  EXPECT_EQ(result.findings().example->component, "particles[1].velocity[1]");
  EXPECT_METAMORPHIC(TakeSnapshot, 1.0, Add(1e-14), Unchanged().Within(1e-12));

  const Result statistical =
      CheckStat(TakeSnapshot, 1.0, Add(1), Of(&Snapshot::particles, Marginals(Unchanged())));
  ASSERT_VIOLATED(statistical);
  EXPECT_EQ(statistical.estimates().front().component, "particles[1].velocity[1]");
}

struct Measurement {
  bool operator==(const Measurement& other) const { return value == other.value; }

  double value;
  double elapsed_time;
};

TEST(StructOutput, OwnEqualityAppliesOnlyPerRunWithoutATolerance) {
  const auto measure = [](double delay, Rng& rng) {
    return std::vector{Measurement{DrawNoise(rng), delay}};
  };
  EXPECT_METAMORPHIC(measure, 1.0, Add(1), Unchanged());
  EXPECT_TRUE(IsViolated(Check(measure, 1.0, Add(1), Unchanged().Within(0.5)), "[0].elapsed_time"));
  EXPECT_TRUE(IsViolated(CheckStat(measure, 1.0, Add(1), Unchanged()), "[0].elapsed_time"));
}

TEST(StructOutput, SupportsScalingAndMapping) {
  struct Point {
    double x;
    double y;
  };
  const auto subject = [](double t) { return Point{t, 2 * t}; };
  EXPECT_METAMORPHIC(subject, Uniform(1.0, 2.0), Multiply(3), ScaledBy(3));
  EXPECT_TRUE(
      IsViolated(Check(subject, 1.0, Negate(), MappedBy([](Point p) { return Point{-p.x, p.y}; })),
                 "Where:           y"));
}

}  // namespace
}  // namespace metamorph::test
