#include "check/rounding_floor.h"

#include <algorithm>
#include <cmath>
#include <span>

namespace metamorph::internal {
namespace {

// The floor in units of epsilon * scale.
constexpr long double kFloorEpsilonCount = 64;

// Removes the sorted magnitudes that are zeros of the subject: those separated from the others by a
// gap, and the size of the others' rounding errors. One value above 1 alone may be a sentinel
// instead.
std::span<const long double> RemoveZeros(std::span<const long double> magnitudes,
                                         long double epsilon) {
  constexpr long double kMinResidueEpsilonCount = 1.0L / 1024;
  const long double smallest_nonzero =
      magnitudes[magnitudes.front() == 0 && magnitudes.size() > 1 ? 1 : 0];
  for (std::size_t i = magnitudes.size() - 1; i > 0; --i) {
    const long double next = magnitudes[i];
    const bool has_gap = magnitudes[i - 1] <= kFloorEpsilonCount * epsilon * next &&
                         smallest_nonzero >= kMinResidueEpsilonCount * epsilon * next;
    const bool may_be_sentinel =
        next * next * epsilon > 1 || (next > 1 && i + 1 == magnitudes.size());
    if (has_gap && !may_be_sentinel) return magnitudes.subspan(i);
  }
  return magnitudes;
}

// min(median, max(1, 10% quantile)) of the distinct magnitudes. The median alone lets large outputs
// hide errors in small ones, and a low quantile alone is tiny if a few inputs are near a zero.
// Counting each magnitude once keeps a frequent sentinel from setting the scale.
long double ComputeScale(std::vector<long double>& magnitudes, long double epsilon) {
  if (magnitudes.empty()) return 0;
  std::ranges::sort(magnitudes);
  const std::span<const long double> distinct =
      RemoveZeros({magnitudes.begin(), std::ranges::unique(magnitudes).begin()}, epsilon);
  // A sentinel can fill the whole sample.
  if (distinct.size() == 1) return std::min(distinct.front(), 1.0L);
  return std::min(distinct[distinct.size() / 2], std::max(1.0L, distinct[distinct.size() / 10]));
}

}  // namespace

void RoundingFloor::AddSample(const Output& source) {
  if (kinds_.size() < source.cells.size()) kinds_.resize(source.cells.size(), Cell::Kind::kInteger);
  for (std::size_t i = 0; i < source.cells.size(); ++i) {
    const Cell& cell = source.cells[i];
    magnitudes_.push_back(cell.is_number() ? std::abs(source.GetNumber(cell)) : HUGE_VALL);
    if (cell.is_number()) kinds_[i] = std::max(kinds_[i], cell.kind);
  }
  sample_ends_.push_back(magnitudes_.size());
}

void RoundingFloor::Calibrate() {
  std::vector<long double> column;
  for (bool has_next_cell = !magnitudes_.empty(); has_next_cell;) {
    column.clear();
    has_next_cell = false;
    std::size_t begin = 0;
    for (const std::size_t end : sample_ends_) {
      const std::size_t index = begin + scales_.size();
      if (index < end && std::isfinite(magnitudes_[index])) column.push_back(magnitudes_[index]);
      has_next_cell = has_next_cell || index + 1 < end;
      begin = end;
    }
    scales_.push_back(ComputeScale(column, GetEpsilon(kinds_[scales_.size()])));
  }
  magnitudes_ = std::vector<long double>();
}

long double RoundingFloor::Get(std::size_t cell_index, Cell::Kind kind, long double source) const {
  const long double epsilon = GetEpsilon(kind);
  if (scales_.empty() || epsilon == 0) return 0;
  // If nearly all outputs are huge, the scale is too. This bound keeps half of the other outputs'
  // digits.
  const long double max_scale = std::max(1.0L, std::abs(source)) / std::sqrt(epsilon);
  return kFloorEpsilonCount * epsilon *
         std::min(max_scale, scales_[std::min(cell_index, scales_.size() - 1)]);
}

}  // namespace metamorph::internal
