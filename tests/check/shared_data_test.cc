// A transformation that writes through a pointer must not make both arms run the same input.

#include <algorithm>
#include <memory>
#include <random>
#include <span>
#include <vector>

#include "metamorph/metamorph.h"
#include "metamorph/study.h"
#include "support/matchers.h"
#include "support/subjects.h"

namespace metamorph::test {
namespace {

struct Rates {
  std::vector<double> values = {0.5};
};

struct Network {
  std::shared_ptr<Rates> rates = std::make_shared<Rates>();
  int node_count = 1;
};

// Nothing about it can be inspected.
class Handle {
 public:
  explicit Handle(double* rate) : rate_(rate) {}
  double rate() const { return *rate_; }
  void set_rate(double rate) { *rate_ = rate; }

 private:
  double* rate_;
};

bool DrawEvent(const Handle& handle, Rng& rng) { return DrawUnit(rng) < handle.rate(); }
void RaiseRate(Handle& handle) { handle.set_rate(0.7); }

TEST(SharedData, IsFoundThroughASharedPointerEvenWithOwnEntropy) {
  std::minstd_rand engine;
  const auto subject = [&engine](const Network& network) {
    return network.rates->values[0] + static_cast<double>(engine() % 9);
  };
  const auto modify = [](Network& network) { network.rates->values[0] += ++network.node_count; };
  EXPECT_TRUE(
      IsError(CheckStat(subject, Network(), modify, Unchanged()), ErrorCode::kSharedInputData));
  EXPECT_STAT_METAMORPHIC(subject, Network(), On(&Network::node_count, Add(1)), Unchanged(),
                          Detect(0.5));
}

TEST(SharedData, IsFoundThroughAPrivatePointerWithADiscreteOutput) {
  double rate = 0.5;
  EXPECT_TRUE(IsError(CheckStat(DrawEvent, Handle(&rate), RaiseRate, Unchanged()),
                      ErrorCode::kSharedInputData));
  rate = 0.5;
  EXPECT_TRUE(
      IsError(CheckStat(DrawEvent, Handle(&rate),
                        FromOutput([](Handle& handle, bool) { RaiseRate(handle); }), Unchanged()),
              ErrorCode::kSharedInputData));
}

TEST(SharedData, IsFoundThroughAPrivatePointerWithOwnEntropy) {
  Rng engine;
  double rate = -5;
  const auto subject = [&engine](const Handle& handle) {
    return DrawCentered(handle.rate(), engine);
  };
  EXPECT_TRUE(IsError(CheckStat(subject, Handle(&rate), RaiseRate, Unchanged()),
                      ErrorCode::kSharedInputData));
}

TEST(SharedData, IsFoundThroughAPrivatePointerWithAStatefulDistribution) {
  std::normal_distribution<> distribution;
  double rate = -9;
  const auto subject = [&distribution](const Handle& handle, Rng& rng) {
    return handle.rate() + distribution(rng);
  };
  EXPECT_TRUE(IsError(CheckStat(subject, Handle(&rate), RaiseRate, Unchanged()),
                      ErrorCode::kSharedInputData));
}

TEST(SharedData, ASubjectsChangeToASpanIsUndone) {
  std::vector values = {3, 1, 2};
  const auto minimum = [](std::span<int> span) { return std::ranges::sort(span), span.front(); };
  const auto first = [](std::span<int> span) { return span.front(); };
  EXPECT_VIOLATED(Check(minimum, std::span(values), Against(first), Unchanged()));
  EXPECT_EQ(values, (std::vector{3, 1, 2}));
}

TEST(SharedData, AFunctionOfTheInputsNeverReceivesAModifiedSource) {
  std::vector values = {1.0};
  const auto first = [](std::span<double> span) { return span.front(); };
  const auto doubled =
      MappedBy([](double /*output*/, std::span<double> input) { return 2 * input.front(); });
  EXPECT_TRUE(
      IsError(Check(first, std::span(values), Multiply(2), doubled), ErrorCode::kSharedInputData));
}

TEST(SharedData, AnOverwrittenSourceOutputIsAnError) {
  std::vector buffer = {0.0};
  const auto subject = [&buffer](double x) {
    return buffer[0] = x, std::pair(1, std::span<const double>(buffer));
  };
  const auto equal =
      Satisfies([](const auto& a, const auto& b) { return a.second[0] == b.second[0]; });
  EXPECT_TRUE(IsError(Check(subject, 1.0, Add(1), equal), ErrorCode::kSharedOutputData));
  EXPECT_VIOLATED(Check(subject, 1.0, Add(1), Unchanged()));
}

TEST(SharedData, IsNotReportedForANewObjectOrAStatefulSubject) {
  double rate = 0.5;
  double equal_rate = 0.5;
  const auto replace = [&equal_rate](const Handle&) { return Handle(&equal_rate); };
  EXPECT_STAT_METAMORPHIC(DrawEvent, Handle(&rate), replace, Unchanged(), Detect(0.5));
  // It caches every second value.
  std::normal_distribution<> distribution;
  const auto stateful = [&distribution](const Handle& handle, Rng& rng) {
    return handle.rate() + distribution(rng);
  };
  EXPECT_STAT_METAMORPHIC(stateful, Handle(&rate), replace, Unchanged(), IndependentSeeds(),
                          Detect(0.5));
}

TEST(SharedData, APerRunCheckUsesAModifiedInputOnlyOnce) {
  const auto subject = [](const Handle& handle, Rng& rng) {
    return DrawCentered(handle.rate(), rng);
  };
  double rate = 0.5;
  const Result result = Check(subject, Handle(&rate), RaiseRate, ShiftedBy(0.2));
  EXPECT_TRUE(result.holds()) << result;
  EXPECT_EQ(result.runs(), 1);

  rate = 0.5;
  const auto sweep =
      Sweep([](Handle& handle, double new_rate) { handle.set_rate(new_rate); }, {0.6, 0.7});
  EXPECT_TRUE(
      IsError(Check(subject, Handle(&rate), sweep, Increases()), ErrorCode::kSharedInputData));
}

TEST(SharedData, IsAnErrorInAStudy) {
  double rate = 0.5;
  Study<double(Handle)> study;
  study.AddSubject("rate", &Handle::rate).AddRelation("raise", RaiseRate, Increases());
  try {
    (void)study.Run(Handle(&rate));
    ADD_FAILURE() << "no StudyError";
  } catch (const StudyError& error) {
    EXPECT_EQ(error.error().code, ErrorCode::kSharedInputData);
  }
}

}  // namespace
}  // namespace metamorph::test
