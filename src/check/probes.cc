#include "check/probes.h"

#include <algorithm>
#include <bit>
#include <map>
#include <string>
#include <utility>

#include "metamorph/rng.h"

namespace metamorph::internal {
namespace {

// A subject with its own entropy can give a rare output twice, and then its usual one. With a
// probability p for that output, this count leaves p^2 (1 - p)^count < 1e-6 for each request.
constexpr std::size_t kConfirmationRunCount = 750;

void HashOutput(const Output& output, std::uint64_t& hash) {
  for (const Cell& cell : output.cells) {
    const long double number = cell.is_number() ? output.GetNumber(cell) : cell.value;
    hash = Rng::Derive(hash, cell.is_text() ? std::hash<std::string>()(output.GetLabel(cell))
                                            : std::bit_cast<std::uint64_t>(cell.value));
    if (number != cell.value) hash = Rng::Derive(hash, std::hash<long double>()(number));
  }
}

}  // namespace

std::uint64_t ComputeFingerprint(const RunResult& result) {
  auto hash = static_cast<std::uint64_t>(result.error.code);
  for (const ClaimOutputs& outputs : result.claims) {
    for (const Output& output : outputs.arms) HashOutput(output, hash);
    HashOutput(outputs.unmapped, hash);
    if (outputs.has_typed_mismatch)
      hash =
          Rng::Derive(hash, std::hash<std::string>()(outputs.source_text + outputs.follow_up_text));
  }
  return hash;
}

FingerprintRunner MakeFingerprintRunner(Executor& executor, const Job& job) {
  return [&executor, &job](std::span<const RunRequest> requests) {
    std::vector<std::uint64_t> fingerprints;
    executor.Run(
        {job.shape,
         [requests](std::int64_t index) { return requests[static_cast<std::size_t>(index)]; },
         job.execute,
         [&fingerprints](const RunRequest&, RunResult& result) {
           fingerprints.push_back(ComputeFingerprint(result));
           return !result.error;
         }},
        0, std::ssize(requests));
    return fingerprints;
  };
}

bool IsRepeatableError(const CheckError& error) {
  using enum ErrorCode;
  return error.code == kException || error.code == kUnknownException ||
         error.code == kAssertionFailed || error.code == kNanOutput;
}

SharedDataProbe::SharedDataProbe(FingerprintRunner run, std::vector<RunRequest> requests)
    : run_(std::move(run)), requests_(std::move(requests)) {
  for (RunRequest& request : requests_) request.arm_index = kSourceArm;
  fingerprints_ = run_(requests_);
  // Own entropy shows in the first runs of a continuous output, and in the rare values of a
  // discrete one.
  constexpr std::size_t kRepeatedFirstRunCount = 32;
  std::map<std::uint64_t, std::size_t> counts;
  for (const std::uint64_t fingerprint : fingerprints_) ++counts[fingerprint];
  const bool is_discrete = 2 * counts.size() <= fingerprints_.size();
  std::vector<RunRequest> repeats;
  std::vector<std::uint64_t> expected;
  // In reverse order, since state such as a cached normal value repeats in the same order.
  for (std::size_t i = fingerprints_.size(); i-- > 0;) {
    const bool is_rare = is_discrete && 10 * counts[fingerprints_[i]] <= fingerprints_.size();
    if (i >= kRepeatedFirstRunCount && !is_rare) continue;
    repeats.push_back(requests_[i]);
    expected.push_back(fingerprints_[i]);
  }
  if (run_(repeats) != expected) fingerprints_.clear();
}

bool SharedDataProbe::IsSourceModified() const {
  if (fingerprints_.empty()) return false;
  const std::vector<std::uint64_t> after = run_(requests_);
  // A subject with its own entropy may give a new rare value here, which the repeats then refute.
  const auto changed = std::ranges::mismatch(after, fingerprints_).in1;
  if (changed == after.end()) return false;
  // In rounds, to stop early for a subject that varies.
  constexpr std::size_t kRoundSize = 10;
  const std::vector<RunRequest> repeats(
      kRoundSize, requests_[static_cast<std::size_t>(changed - after.begin())]);
  for (std::size_t count = 0; count < kConfirmationRunCount; count += kRoundSize) {
    const std::vector<std::uint64_t> repeated = run_(repeats);
    if (std::ranges::count(repeated, *changed) != std::ssize(repeated)) return false;
  }
  return true;
}

}  // namespace metamorph::internal
