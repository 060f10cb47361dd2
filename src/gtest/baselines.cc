#include "gtest/baselines.h"

#include <gtest/gtest.h>

#include <filesystem>
#include <memory>

#include "gtest/cluster.h"
#include "gtest/identity.h"
#include "inference/sample_size.h"
#include "record/baseline_file.h"
#include "shell/error.h"

namespace metamorph::internal {
namespace {

// A relative source path starts where the compiler ran. With Meson or ccache that is the build
// directory, which contains the test program.
std::filesystem::path FindSourceFile(const std::filesystem::path& source_file) {
  if (source_file.is_absolute()) return source_file;
  for (const std::filesystem::path& start :
       {std::filesystem::current_path() / "", std::filesystem::path(GetProgramPath())}) {
    for (auto directory = start.parent_path(); directory.has_relative_path();
         directory = directory.parent_path()) {
      if (std::filesystem::exists(directory / source_file))
        return std::filesystem::canonical(directory / source_file);
    }
  }
  return std::filesystem::absolute(source_file);
}

std::filesystem::path ResolveBaselinePath(const Plan& plan, const std::filesystem::path& path) {
  if (path.is_absolute()) return path;
  const testing::TestInfo* const test = testing::UnitTest::GetInstance()->current_test_info();
  const std::filesystem::path source_file =
      FindSourceFile(test != nullptr ? test->file() : plan.baseline_source_file);
  std::filesystem::path resolved = source_file.parent_path() / path;
  if (!std::filesystem::exists(source_file) && !std::filesystem::exists(resolved))
    ThrowError(ErrorCode::kBaselineDirectoryUnknown, {path.string(), source_file.string()});
  return resolved;
}

}  // namespace

void PrepareBaseline(const Plan& plan, bool updates_baselines, Settings& settings) {
  const ClaimEntry* const entry = plan.FindClaim(Reference::kBaseline);
  if (entry == nullptr || plan.error) return;
  settings.baseline_path = ResolveBaselinePath(plan, entry->reference_text).string();
  // Under EXPECT_VIOLATED the subject is a faulty one, whose runs must not replace the baseline.
  settings.records_baseline =
      updates_baselines && plan.call_site.expected_verdict == Verdict::kHolds;
  if (settings.records_baseline) return;
  settings.baseline =
      std::make_shared<const Baseline>(records::ReadBaseline(settings.baseline_path));
  if (const std::string units = ListDurationUnits(plan); units != settings.baseline->units) {
    const auto describe = [](const std::string& text) {
      return text.empty() ? "no durations" : "durations in " + text;
    };
    ThrowError(ErrorCode::kBaselineShapeChanged,
               {settings.baseline_path, describe(settings.baseline->units), describe(units)});
  }
  const std::int64_t run_count = settings.test.stored_run_count = settings.baseline->run_count;
  const std::int64_t min_run_count = GetMinFinalRunCount(settings.test.alpha);
  if (run_count < min_run_count)
    ThrowError(ErrorCode::kBaselineTooSmall, {settings.baseline_path, run_count, min_run_count});
}

void StoreBaseline(const Settings& settings, CheckOutcome& outcome) {
  if (!outcome.recorded_baseline || !IsReportingProcess()) return;
  try {
    records::WriteBaseline(settings.baseline_path, *outcome.recorded_baseline);
  } catch (...) {
    outcome.verdict = Verdict::kError;
    outcome.error = GetCurrentError(Stage::kCheck);
  }
}

}  // namespace metamorph::internal
