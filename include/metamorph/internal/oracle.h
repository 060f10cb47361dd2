#ifndef METAMORPH_INTERNAL_ORACLE_H_
#define METAMORPH_INTERNAL_ORACLE_H_

// What an expectation knows about the output for one input, free of the user's types.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <memory>
#include <vector>

#include "metamorph/internal/plan.h"
#include "metamorph/internal/run_result.h"

namespace metamorph::internal {

struct KnownDistribution {
  std::function<double(double)> cdf;
  double epsilon = 0;  // Of the type that `cdf` computes with.
  bool is_discrete = false;
  bool has_support = false;  // If not, the support is where `cdf` lies strictly between 0 and 1.
  double low = -std::numeric_limits<double>::infinity();
  double high = std::numeric_limits<double>::infinity();
};

// Also beyond the support, and between the values of a discrete distribution.
double EvaluateCdf(const KnownDistribution& distribution, double x);

// For one claim.
struct Oracle {
  Output values;         // The known values, or for a baseline the input, which identifies it.
  long double tick = 0;  // GetSecondsPerTick of the known values.
  std::vector<KnownDistribution> distributions;
  bool is_per_component = false;  // If not, one value or distribution applies to every component.
};

// One element for each claim of the relation.
using Oracles = std::shared_ptr<const std::vector<Oracle>>;

// Evaluates the oracles of an input once, also if a check returns to that input. Thread-safe.
class OracleCache {
 public:
  explicit OracleCache(const Plan& plan);

  // Without `may_recur` the result is not stored.
  Oracles GetOracles(std::int64_t input_index, bool may_recur,
                     const std::function<void(Oracle*)>& evaluate) const;

 private:
  struct Entries;

  std::size_t claim_count_;
  std::shared_ptr<Entries> entries_;
};

// Completes the outputs of a run. For each claim with an oracle, the follow-up arm then holds the
// output or the linear combination, and the source arm the known values in the same shape.
void ApplyOracles(const Plan& plan, const Oracles& oracles, RunResult& result);

// A hash of the input that a baseline claim has flattened; 0 if there is none.
std::uint64_t HashBaselineInput(const Plan& plan, const Oracles& oracles);

}  // namespace metamorph::internal

#endif  // METAMORPH_INTERNAL_ORACLE_H_
