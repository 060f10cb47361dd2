#ifndef METAMORPH_SRC_CHECK_PROBES_H_
#define METAMORPH_SRC_CHECK_PROBES_H_

// Extra runs that test the assumptions behind a verdict. They are not counted in its sample size.

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "execution/executor.h"

namespace metamorph::internal {

// A hash of a result's outputs and error code.
std::uint64_t ComputeFingerprint(const RunResult& result);

// Executes requests and returns their fingerprints. It may stop after the first error.
using FingerprintRunner = std::function<std::vector<std::uint64_t>(std::span<const RunRequest>)>;

// Uses the job's shape and `execute`. Both arguments must outlive the runner.
FingerprintRunner MakeFingerprintRunner(Executor& executor, const Job& job);

// Whether an error came from the user's code, and repeating its run is harmless.
bool IsRepeatableError(const CheckError& error);

// A per-run check or a study probes this many of its inputs.
inline constexpr std::int64_t kProbedInputCount = 8;

// Detects that a transformation modified the source input through a pointer: source runs that were
// reproducible before it give other outputs after it.
class SharedDataProbe {
 public:
  // Construct it before the transformation. It runs the source arm of each request, and repeats
  // some.
  SharedDataProbe(FingerprintRunner run, std::vector<RunRequest> requests);

  bool is_reproducible() const { return !fingerprints_.empty(); }
  // False also if the subject is not reproducible, since the probe then has no evidence.
  bool IsSourceModified() const;

 private:
  FingerprintRunner run_;
  std::vector<RunRequest> requests_;
  std::vector<std::uint64_t> fingerprints_;  // Empty if the subject is not reproducible.
};

}  // namespace metamorph::internal

#endif  // METAMORPH_SRC_CHECK_PROBES_H_
