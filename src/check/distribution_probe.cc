#include "check/distribution_probe.h"

#include <algorithm>

#include "check/column_table.h"
#include "inference/screening.h"
#include "shell/error.h"

namespace metamorph::internal {
namespace {

// The screening score is a self-normalised sum of symmetric terms, so it exceeds 7 with probability
// under exp(-7^2 / 2) = 2e-11 for each statistic. 100 runs reach that at about 2 standard
// deviations.
constexpr std::int64_t kDistributionProbeRunCount = 100;
constexpr double kMinModifiedScore = 7;

}  // namespace

SourceDistributionProbe::SourceDistributionProbe(const Plan& plan, const Context& context,
                                                 const Job& job)
    : plan_(plan), context_(context), job_(job), earlier_results_(RunSourceArm()) {}

std::vector<RunResult> SourceDistributionProbe::RunSourceArm() const {
  std::vector<RunResult> results;
  const auto make_request = [this](std::int64_t index) {
    RunRequest request = job_.make_request(index);
    request.arm_index = kSourceArm;
    return request;
  };
  const auto consume = [&results](const RunRequest&, RunResult& result) {
    if (!result.error) results.push_back(result);
    return !result.error;
  };
  context_.executor.Run({job_.shape, make_request, job_.execute, consume}, 0,
                        kDistributionProbeRunCount);
  return results;
}

bool SourceDistributionProbe::IsSourceModified() const {
  const std::vector<RunResult> later_results = RunSourceArm();
  Plan unchanged_plan = plan_;
  for (ClaimEntry& entry : unchanged_plan.claims) {
    entry.claim = {.pooled = entry.claim.pooled};
    entry.weights.clear();
  }
  ColumnTable table(unchanged_plan, context_.settings);
  try {
    for (std::size_t run = 0; run < std::min(earlier_results_.size(), later_results.size());
         ++run) {
      RunResult pair = earlier_results_[run];
      for (std::size_t i = 0; i < pair.claims.size(); ++i) {
        const auto get_source = [&](const RunResult& result) {
          return plan_.claims[i].claim.mapped ? result.claims[i].unmapped
                                              : result.claims[i].arms[kSourceArm];
        };
        pair.claims[i].arms = {get_source(earlier_results_[run]), get_source(later_results[run])};
      }
      table.AddRun(pair);
    }
    table.FinishBatch();
  } catch (const CheckException&) {
    return false;  // The check itself reports outputs that cannot be compared.
  }
  return ScoreViolation(table.columns()).z > kMinModifiedScore;
}

}  // namespace metamorph::internal
