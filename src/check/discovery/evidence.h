#ifndef METAMORPH_SRC_CHECK_DISCOVERY_EVIDENCE_H_
#define METAMORPH_SRC_CHECK_DISCOVERY_EVIDENCE_H_

// What the runs so far show about one transformation and one part of the output.

#include <array>
#include <cstdint>
#include <limits>
#include <optional>
#include <span>

#include "check/discovery/input_cases.h"
#include "check/discovery/output_map.h"
#include "metamorph/internal/claim.h"

namespace metamorph::internal {

// One leaf of a discovered relation.
struct PartClaim {
  std::size_t part_index = 0;
  Order order = Order::kEqual;
  Statistic statistic = Statistic::kDistribution;
  OutputMap map = {};
  std::optional<double> within = {};
  std::optional<double> within_relative = {};
  bool is_bit_exact = false;  // Whether no run showed any rounding error.
};

// The numerical errors of a claim. They determine the tolerance of its test.
class ErrorRecord {
 public:
  struct Errors {
    void Include(double difference, double expected, double typical_magnitude);

    double absolute = 0;
    double relative = 0;
    double mixed = 0;  // Relative to the larger of the value and the typical magnitude.
  };

  void AddCase(const Errors& errors);

  double max_mixed_error() const { return max_.mixed; }

  // Sets a tolerance well above the largest error, unless the default one is.
  void SetTolerance(const OutputPart& part, double typical_magnitude, PartClaim& claim) const;

 private:
  Errors max_;
  Errors sum_;
  double case_count_ = 0;
};

// A claim that holds for most inputs, and an input on which it fails.
struct Counterexample {
  PartClaim claim;
  InputCase input_case;
};

class PairEvidence {
 public:
  // No claim.
  PairEvidence() = default;

  // The claims that the screening pairs suggest. `pairs` is empty if their shapes differ.
  PairEvidence(std::size_t part_index, const OutputPart& part, std::span<const ValuePair> pairs,
               bool tries_orders, bool tries_nonlinear_maps);

  void Observe(const InputCase& input_case, const Output& source, const Output& follow_up);

  // Withdraws every claim.
  void Refute();

  bool HasClaim() const { return map_ || orders_[0].holds || orders_[1].holds; }

  // The strongest claim that no run has refuted.
  std::optional<PartClaim> GetClaim(const OutputPart& part) const;

  // Whether no output has changed by more than rounding error.
  bool IsUnaffected() const { return map_ && map_->IsIdentity() && changed_case_count_ == 0; }

  // The share of the screening pairs that differ.
  double change_share() const { return change_share_; }
  // The random inputs so far.
  std::int64_t case_count() const { return case_count_; }

  // The input that came closest to violating the claimed order; null for another claim.
  const InputCase* GetClosestCase() const;

  const std::optional<Counterexample>& counterexample() const { return counterexample_; }

  // Whether one run violates `claim`, which is one that this object had.
  bool IsViolated(const PartClaim& claim, const Output& source, const Output& follow_up) const;

 private:
  struct OrderEvidence {
    bool holds = false;
    bool holds_mostly = false;  // In the screening pairs.
    ErrorRecord errors;
    // Over the cases, of the largest relative change of a number in the order's direction.
    double min_change = std::numeric_limits<double>::infinity();
    double closest_margin = std::numeric_limits<double>::infinity();
    InputCase closest_case;
  };

  struct OrderMeasurement {
    ErrorRecord::Errors errors;
    double max_change = 0;
    double margin = std::numeric_limits<double>::infinity();  // The least nonzero change.
  };

  ErrorRecord::Errors MeasureMap(const OutputMap& map, const Output& source,
                                 const Output& follow_up) const;
  OrderMeasurement MeasureOrder(int direction, const Output& source, const Output& follow_up) const;

  std::size_t part_index_ = 0;
  double typical_magnitude_ = 1;
  double max_numerical_error_ = 0;
  double rounding_tolerance_ = 0;
  double change_share_ = 1;

  std::optional<OutputMap> map_;
  bool is_map_informative_ = false;
  ErrorRecord map_errors_;
  std::array<OrderEvidence, 2> orders_;  // Increasing, and decreasing.

  std::int64_t case_count_ = 0;
  std::int64_t changed_case_count_ = 0;
  std::optional<Counterexample> counterexample_;
};

// Whether two outputs have the same lengths, keys and labels.
bool HaveSameShape(const Output& a, const Output& b);

}  // namespace metamorph::internal

#endif  // METAMORPH_SRC_CHECK_DISCOVERY_EVIDENCE_H_
