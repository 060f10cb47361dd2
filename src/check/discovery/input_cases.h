#ifndef METAMORPH_SRC_CHECK_DISCOVERY_INPUT_CASES_H_
#define METAMORPH_SRC_CHECK_DISCOVERY_INPUT_CASES_H_

// Creates the source inputs of a discovery: random ones, corners of the ranges, and variations.

#include <cstdint>
#include <vector>

#include "metamorph/discovery/subject.h"
#include "metamorph/internal/choices.h"

namespace metamorph::internal {

struct InputCase {
  InputSeeds GetSeeds() const { return {seed, index}; }
  bool IsRandom() const { return overrides.empty(); }

  // These determine the input, and the seeds of its runs.
  std::uint64_t seed = 0;
  std::int64_t index = 0;
  std::int64_t attempt = 0;
  std::vector<Choice> overrides = {};

  ErasedInput input = {};  // Null if Assume rejects it.
  // Whether a random draw would never give it, so that an error on it cannot fail a test.
  bool is_improbable = false;
};

// The values that the source gives one member.
struct MemberRange {
  bool HasBothSigns() const { return low < 0 && high > 0; }
  // Such a member may be a probability, so no follow-up takes it above 1.
  bool IsInUnitInterval() const { return is_real && low >= 0 && high <= 1; }

  bool has_numbers = false;
  bool is_real = false;
  double low = 0;
  double high = 0;
  // For a member without numbers that has few values: an input with each of them.
  std::vector<ErasedInput> category_inputs;
};

// Every call gives fresh inputs, which depend only on the seed and on the earlier calls.
class InputCaseFactory {
 public:
  InputCaseFactory(const Plan& plan, const DiscoverySubject& subject, std::uint64_t seed);

  // Random inputs, followed by up to `corner_count` with most choices near an end of their range.
  std::vector<InputCase> Create(std::int64_t random_count, std::int64_t corner_count = 0);

  std::vector<Choice> GetChoices(const InputCase& original) const;

  // `original` with other choices and the same seeds.
  InputCase Override(const InputCase& original, std::vector<Choice> choices) const;

  // Up to `count` inputs that differ from `original` in one choice or two.
  std::vector<InputCase> CreateNeighbors(const InputCase& original, std::int64_t count);

  std::vector<MemberRange> MeasureRanges();

 private:
  InputCase CreateCorner(const InputCase& original);

  const Plan& plan_;
  const DiscoverySubject& subject_;
  Rng rng_;
};

}  // namespace metamorph::internal

#endif  // METAMORPH_SRC_CHECK_DISCOVERY_INPUT_CASES_H_
