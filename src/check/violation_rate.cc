#include "check/violation_rate.h"

#include "inference/hypothesis_test.h"

namespace metamorph::internal {

// The same test as Mean(AtMost(rate)) on a bool output.
Verdict TestViolationRate(const Settings& settings,
                          const std::function<bool(std::int64_t count)>& run_until,
                          const std::function<bool(std::int64_t index)>& is_violated) {
  const auto test = MakeSequentialTest(settings.test);
  Column column;
  column.claim = {.order = Order::kDoesNotIncrease,
                  .statistic = Statistic::kMean,
                  .reference = Reference::kValue};
  column.range = {0, 1};
  for (std::int64_t index = 0; run_until(test->GetNextRunCount());) {
    for (; index < test->GetNextRunCount(); ++index) {
      column.source().values.push_back(settings.allowed_violation_rate);
      column.follow_up().values.push_back(is_violated(index) ? 1 : 0);
    }
    if (const std::optional<Decision> decision = test->ConsumeBatch({&column, 1}))
      return decision->verdict;
  }
  return Verdict::kError;
}

}  // namespace metamorph::internal
