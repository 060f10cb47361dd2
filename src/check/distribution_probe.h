#ifndef METAMORPH_SRC_CHECK_DISTRIBUTION_PROBE_H_
#define METAMORPH_SRC_CHECK_DISTRIBUTION_PROBE_H_

#include <vector>

#include "check/context.h"

namespace metamorph::internal {

// Detects a modified source input for a subject that is not reproducible: the distribution of its
// source outputs differs grossly before and after the transformation.
class SourceDistributionProbe {
 public:
  // Construct it before the transformation. All arguments must outlive it.
  SourceDistributionProbe(const Plan& plan, const Context& context, const Job& job);

  bool IsSourceModified() const;

 private:
  std::vector<RunResult> RunSourceArm() const;

  const Plan& plan_;
  const Context& context_;
  const Job& job_;
  std::vector<RunResult> earlier_results_;
};

}  // namespace metamorph::internal

#endif  // METAMORPH_SRC_CHECK_DISTRIBUTION_PROBE_H_
