#ifndef METAMORPH_SRC_CHECK_OUTPUT_COMPARATOR_H_
#define METAMORPH_SRC_CHECK_OUTPUT_COMPARATOR_H_

// Whether the outputs of one run satisfy one claim, up to rounding error.

#include <cstddef>
#include <optional>
#include <vector>

#include "check/rounding_floor.h"
#include "metamorph/internal/claim.h"
#include "metamorph/internal/run_result.h"

namespace metamorph::internal {

// How the outputs of one run violate a claim.
struct Mismatch {
  enum class Kind {
    kTyped,     // By a predicate, or by the output's own ==.
    kShape,     // The lengths, keys or labels differ at `cell_index`.
    kValue,     // The numbers at `cell_index` differ.
    kNoChange,  // A strict order, but no component changed.
  };

  Kind kind = Kind::kTyped;
  std::size_t cell_index = 0;
  long double expected = 0;
  long double tolerance = 0;
  std::size_t claim_index = 0;
};

// Until Calibrate the rounding floor is 0, so outputs that match before also match afterwards.
class OutputComparator {
 public:
  explicit OutputComparator(const ExactClaim& claim);

  // Thread-safe, also beside Observe.
  std::optional<Mismatch> FindMismatch(const ClaimOutputs& outputs) const;

  // Call it for every run, in order.
  void Observe(const ClaimOutputs& outputs);
  std::size_t sample_value_count() const { return floor_.sample_value_count(); }
  // Without `will_compare` it may skip the work, and FindMismatch must not be called afterwards.
  void Calibrate(bool will_compare);

  // Whether the claim expects a change, but an unchanged output would have matched in every run.
  bool IsVacuous() const { return expects_change_ && !change_exceeds_tolerance_; }
  // Whether the claim has a scale, but every output was 0 or infinite.
  bool IsDegenerate() const { return claim_.scale != 1 && !expects_change_; }

 private:
  struct ExpectedChange {
    long double magnitude = 0;
    long double source = 0;
    Cell::Kind kind = Cell::Kind::kDouble;
  };

  struct Deviation {
    long double expected;
    long double
        difference;  // observed - expected, which for integers is more exact than `expected`.
  };

  Deviation ComputeDeviation(long double source, long double observed, Cell::Kind kind) const;
  long double ComputeTolerance(long double expected, long double observed, Cell::Kind kind) const;
  long double GetFloor(std::size_t cell_index, Cell::Kind kind, long double source) const;
  void ObserveExpectedChange(const ClaimOutputs& outputs);

  ExactClaim claim_;
  // The scale as a fraction, for integer outputs. The denominator is 0 if it is not a simple one.
  long double scale_numerator_ = 1;
  long double scale_denominator_ = 0;
  // For FindMismatch's fast path.
  Claim rounded_claim_;
  double fast_path_tolerance_;
  RoundingFloor floor_;
  bool is_calibrated_ = false;
  bool expects_change_ = false;
  bool change_exceeds_tolerance_ = false;
  std::vector<ExpectedChange> max_changes_;  // By cell index, until the floor is known.
};

}  // namespace metamorph::internal

#endif  // METAMORPH_SRC_CHECK_OUTPUT_COMPARATOR_H_
