#include <gtest/gtest.h>

#include <chrono>
#include <cmath>
#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "metamorph/metamorph.h"
#include "record/temporary_directory.h"
#include "support/matchers.h"
#include "support/subjects.h"

namespace metamorph::test {
namespace {

enum class Weather { kDry, kWet };

struct Forecast {
  double temperature;
  float humidity;
  long double pressure;
  std::int64_t ticks;
  bool is_windy;
  Weather weather;
  std::string text;
};

// The stored format-1 baseline has the runs of this function.
Forecast DrawForecast(const std::vector<double>& means, Rng& rng) {
  return {means.back() + DrawNoise(rng),
          static_cast<float>(DrawUnit(rng)),
          DrawUnit(rng) / 3.0L,
          INT64_MAX - static_cast<std::int64_t>(rng() % 9),
          rng() % 2 == 0,
          rng() % 3 == 0 ? Weather::kWet : Weather::kDry,
          rng() % 2 == 0 ? "\"caf\xe9\"\n" : "caf\xc3\xa9"};
}

double DrawAfterAnotherDraw(double center, Rng& rng) {
  rng = Rng(rng());
  return DrawCentered(center, rng);
}

class Baselines : public TemporaryDirectoryFixture {
 protected:
  template <class... Arguments>
  static Result Record(const Arguments&... arguments) {
    const ScopedVariable update("METAMORPH_UPDATE_BASELINES", "1");
    return CheckDistribution(arguments...);
  }

  const ScopedVariable no_update_{"METAMORPH_UPDATE_BASELINES", ""};
  const std::string path_ = (directory() / "new" / "model.json").string();
  const internal::BaselineRelation matches_ = MatchesBaseline(path_);
};

TEST_F(Baselines, PassUnchangedCodeInTheRunsOfSharedSeeds) {
  const Result recording = Record(DrawCentered, 1.0, matches_);
  ASSERT_TRUE(HasVerdict(Verdict::kHolds, recording, "Recorded:"));
  // R: power.t.test(delta = 0.1, sig.level = 1e-6, power = 0.95)$n is 8551.2.
  EXPECT_EQ(recording.runs(), 8552);
  const std::string recorded_text = ReadFile(path_);
  const Result unchanged = CheckDistribution(DrawCentered, 1.0, matches_, Seed(77));
  EXPECT_TRUE(unchanged.holds()) << unchanged;
  EXPECT_EQ(unchanged.runs(), 600);
  EXPECT_DISTRIBUTION(DrawAfterAnotherDraw, 1.0, matches_);
  const auto shifted = [](double center, Rng& rng) {
    return DrawAfterAnotherDraw(center + 0.25, rng);
  };
  EXPECT_TRUE(
      IsViolated(CheckDistribution(shifted, 1.0, matches_), "METAMORPH_UPDATE_BASELINES=1"));
  EXPECT_EQ(ReadFile(path_), recorded_text);
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(directory() / "new"), {}), 1);
}

TEST_F(Baselines, OfAnySizeKeepAlphaAndSayWhatTheyCanCatch) {
  for (int seed = 0; seed < 10; ++seed) {
    ASSERT_TRUE(Record(DrawCentered, 1.0, matches_, Runs(301), Seed(seed)).holds());
    const Result result = CheckDistribution(DrawAfterAnotherDraw, 1.0, matches_);
    EXPECT_TRUE(result.holds()) << result;
    EXPECT_EQ(result.runs(), 301);
    // A t-test of this size catches 0.54.
    EXPECT_GT(result.findings().detect, 0.54);
    EXPECT_LT(result.findings().detect, 0.9);
  }
  const auto shifted = [](double center, Rng& rng) {
    return DrawAfterAnotherDraw(center + 1.2, rng);
  };
  EXPECT_VIOLATED(CheckDistribution(shifted, 1.0, matches_));
  EXPECT_TRUE(IsError(CheckDistribution(DrawCentered, 1.0, matches_, Alpha(1e-40)),
                      ErrorCode::kBaselineTooSmall));
}

TEST_F(Baselines, OfFormat1OpenWholeFromAPathRelativeToTheTest) {
  const auto stored = MatchesBaseline("data/baseline_format_1.json");
  const std::vector means(20, 5.0);
  const Result result = CheckDistribution(DrawForecast, means, stored);
  ASSERT_TRUE(result.holds()) << result;
  for (const Estimate& estimate : result.estimates())
    EXPECT_EQ(estimate.observed, estimate.expected) << estimate.component;
  // The printed input ends before this element.
  std::vector other_means = means;
  other_means.back() = 6;
  EXPECT_TRUE(IsError(CheckDistribution(DrawForecast, other_means, stored),
                      ErrorCode::kBaselineInputChanged));
}

TEST_F(Baselines, CompareTheJointDistributionOfSeveralInputs) {
  const auto make_subject = [](double sign) {
    return [sign](double center, Rng& rng) {
      const double noise = DrawNoise(rng);
      return std::vector{center + noise, sign * noise};
    };
  };
  ASSERT_TRUE(Record(make_subject(1), Inputs(1.0, 2.0), matches_, Detect(0.3)).holds());
  EXPECT_DISTRIBUTION(make_subject(1), Inputs(1.0, 2.0), matches_, Detect(0.3), Processes(2));
  EXPECT_TRUE(
      IsViolated(CheckDistribution(make_subject(-1), Inputs(1.0, 2.0), matches_), "correlation"));
  EXPECT_TRUE(IsError(CheckDistribution(make_subject(1), Inputs(1.0, 3.0), matches_),
                      ErrorCode::kBaselineInputChanged));
  EXPECT_TRUE(
      IsError(CheckDistribution(make_subject(1), 1.0, matches_), ErrorCode::kBaselineInputCount));
  EXPECT_TRUE(IsError(CheckDistribution(make_subject(1), Inputs(1.0, 2.0, 3.0), matches_),
                      ErrorCode::kBaselineInputCount));
  EXPECT_TRUE(IsError(CheckDistribution(DrawCentered, Inputs(1.0, 2.0), matches_),
                      ErrorCode::kBaselineShapeChanged, {path_, "[0]", "the whole output"}));
}

template <class Duration>
struct Visit {
  int count;
  Duration wait;
};

template <class Duration>
Visit<Duration> DrawVisit(int count, Rng& rng) {
  return {count, Duration(rng() % 9)};
}

TEST_F(Baselines, StoreTheUnitsOfDurations) {
  ASSERT_TRUE(Record(DrawVisit<std::chrono::seconds>, 1, matches_, Runs(120)).holds());
  EXPECT_DISTRIBUTION(DrawVisit<std::chrono::seconds>, 1, matches_);
  EXPECT_TRUE(IsError(CheckDistribution(DrawVisit<std::chrono::hours>, 1, matches_),
                      ErrorCode::kBaselineShapeChanged, {path_, "durations in wait: s"}));
}

TEST_F(Baselines, StoreBatchesAndGeneratedInputs) {
  const auto make_subject = [](double scale) {
    return [scale](double center, Rng& rng) {
      std::vector<double> batch(rng() % 4);
      for (double& value : batch) value = center + scale * DrawNoise(rng);
      return batch;
    };
  };
  const auto pooled = Pooled(matches_);
  EXPECT_TRUE(
      IsError(Record(make_subject(1), Uniform(0.0, 1.0), pooled), ErrorCode::kBaselineNeedsCases));
  ASSERT_TRUE(Record(make_subject(1), Uniform(0.0, 1.0), pooled, Cases(2), Runs(1000)).holds());
  EXPECT_DISTRIBUTION(make_subject(1), Uniform(0.0, 1.0), pooled, Cases(2));
  EXPECT_VIOLATED(CheckDistribution(make_subject(2), Uniform(0.0, 1.0), pooled, Cases(2)));
}

TEST_F(Baselines, ThatCannotBeUsedAreErrorsThatSayWhatToDo) {
  const auto check = [this] { return CheckDistribution(DrawCentered, 1.0, matches_); };
  EXPECT_TRUE(IsError(check(), ErrorCode::kBaselineMissing, {path_}));
  ASSERT_TRUE(Record(DrawCentered, 1.0, matches_, Runs(120)).holds());
  const std::string text = ReadFile(path_);
  const auto replace = [&text](const std::string& from, const std::string& to) {
    return std::string(text).replace(text.find(from), from.size(), to);
  };
  for (const std::string& damaged :
       {std::string(), std::string("[]"), text.substr(0, text.size() / 2), "<<<<<<< HEAD\n" + text,
        replace("\"runs\":120", "\"runs\":121"), replace("\"values\":[", "\"values\":[null,"),
        replace("double", "label"), replace("inputs", "other")}) {
    WriteFile(path_, damaged);
    EXPECT_TRUE(IsError(check(), ErrorCode::kBaselineUnreadable, {path_}))
        << damaged.substr(0, 200);
  }
  WriteFile(path_, replace("\"format\":1", "\"format\":2"));
  EXPECT_TRUE(IsError(check(), ErrorCode::kBaselineTooNew, {path_, 2, 1}));
  WriteFile(path_, "\xef\xbb\xbf" + replace("\n", "\r\n"));
  EXPECT_TRUE(check().holds());
}

TEST_F(Baselines, AreNotReplacedByAFailedRecordingOrAFaultySubject) {
  ASSERT_TRUE(Record(DrawCentered, 1.0, matches_, Runs(120)).holds());
  const std::string text = ReadFile(path_);
  const auto nan_at_times = [](double, Rng& rng) { return std::sqrt(DrawUnit(rng) - 0.1); };
  EXPECT_TRUE(
      HasVerdict(Verdict::kError, Record(nan_at_times, 1.0, matches_), "The run returned NaN"));
  EXPECT_TRUE(IsError(Record(Identity, 1.0, matches_), ErrorCode::kDeterministicSubject));
  EXPECT_TRUE(IsError(Record(DrawCentered, 1.0, MatchesBaseline(path_ + "/inside_a_file.json")),
                      ErrorCode::kBaselineNotWritten));
  EXPECT_TRUE(
      IsError(Record(DrawCentered, 1.0, matches_, Detect(0.001)), ErrorCode::kBaselineTooLarge));
  const auto shifted = [](double center, Rng& rng) { return DrawCentered(center + 9, rng); };
  EXPECT_VIOLATED(Record(shifted, 1.0, matches_));
  EXPECT_EQ(ReadFile(path_), text);
  WriteFile(path_, R"({"beds": 4})");
  EXPECT_TRUE(
      IsError(Record(DrawCentered, 1.0, matches_, Runs(120)), ErrorCode::kBaselineNotWritten));
  EXPECT_EQ(ReadFile(path_), R"({"beds": 4})");
}

}  // namespace
}  // namespace metamorph::test
