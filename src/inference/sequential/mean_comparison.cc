#include "inference/sequential/mean_comparison.h"

#include <cmath>

namespace metamorph::internal::sequential {

Evidence MeanComparison::Evaluate(const MeanTest& test) const {
  Evidence evidence{.weight = claim_.order == Order::kEqual ? 0.5 : 1, .is_primary = true};
  const double bound = std::max(test.min_bound, high_ - low_);
  for (const int direction : kDirections) {
    if (!IsTested(claim_.order, direction)) continue;
    const std::span<const EProcess> edges = GetEdges(direction);
    const auto compute_log_e_value = [&](double edge_bound, double offset) {
      double log_e_value = kInfinity;
      for (const EProcess& edge : edges) {
        log_e_value = std::min(log_e_value, edge.ComputeLogEValue(direction, edge_bound, offset));
      }
      return log_e_value;
    };
    const EProcess& widest = *std::ranges::min_element(
        edges, {}, [direction](const EProcess& edge) { return direction * edge.GetMean(); });
    if (!IsForbidden(claim_.order, direction)) {
      evidence.change_log_e_value = compute_log_e_value(bound, test.offset);
      evidence.optimistic_change_log_e_value = compute_log_e_value(0, test.offset);
      evidence.change_exclusion =
          widest.ExcludeMargin(direction, test.change_margin, test.offset, test.margin_variation);
      continue;
    }
    Exclusion& exclusion = evidence.GetExclusion(direction) =
        widest.ExcludeMargin(direction, test.margin, test.offset, test.margin_variation);
    if (!edges_[0].empty()) exclusion.lambda_ratio = 0;  // The edges are far apart.
    evidence.z_score = std::max(evidence.z_score, widest.ComputeZScore(direction, test.offset));
    if (!test.can_reject) continue;
    evidence.log_e_value =
        std::max(evidence.log_e_value, compute_log_e_value(bound, test.rejection_offset));
  }
  return evidence;
}

Measurement MeasureClaimedChange(Measurement expected, double scale, double shift, double tolerance,
                                 double margin) {
  if (!(scale > 0)) return {};
  const double slope = 1 - 1 / scale;
  const double change = std::abs((scale == 1 ? 0 : slope * expected.value) + shift / scale);
  if (!(change > tolerance) && !(margin > 0)) return {};
  const double standard_error = scale == 1 ? 0 : std::abs(slope) * expected.standard_error;
  return {(change - tolerance) / margin, margin > 0 ? standard_error / margin : 0};
}

}  // namespace metamorph::internal::sequential
