#include "metamorph/internal/run_result.h"

#include <algorithm>
#include <cmath>
#include <compare>
#include <limits>
#include <span>
#include <utility>

#include "metamorph/internal/print.h"
#include "metamorph/internal/run_tracker.h"
#include "shell/error.h"

namespace metamorph::internal {

constinit thread_local RunTracker* current_run_tracker = nullptr;

double GetEpsilon(Cell::Kind kind) {
  switch (kind) {
    case Cell::Kind::kLongDouble:
      return static_cast<double>(std::numeric_limits<long double>::epsilon());
    case Cell::Kind::kDouble:
      return std::numeric_limits<double>::epsilon();
    case Cell::Kind::kFloat:
      return std::numeric_limits<float>::epsilon();
    default:
      return 0;
  }
}

void Output::Add(double value, Cell::Kind kind) {
  // Constructed in place: copying a temporary causes a store-forwarding stall.
  Cell& cell = cells.emplace_back();
  cell.value = value;
  cell.kind = kind;
}

void Output::AddBool(bool value) {
  Add(value ? 1 : 0, Cell::Kind::kInteger);
  cells.back().is_bool = true;
}

void Output::AddWide(long double value, Cell::Kind kind) {
  constexpr long double kMaxDouble = std::numeric_limits<double>::max();
  Add(static_cast<double>(std::isfinite(value) ? std::clamp(value, -kMaxDouble, kMaxDouble)
                                               : value),
      kind);
  Cell& cell = cells.back();
  if (kind == Cell::Kind::kLongDouble) {
    cell.extension = static_cast<std::int32_t>(long_doubles.size());
    long_doubles.push_back(value);
  } else if (std::abs(cell.value) >= 0x1p53) {
    if (std::abs(value) >= 0x1p64L) ThrowError(ErrorCode::kIntegerTooWide);
    cell.extension = static_cast<std::int32_t>(value - cell.value);
  }
}

void Output::AddNumber(long double value, Cell::Kind kind) {
  if (kind == Cell::Kind::kInteger || kind == Cell::Kind::kLongDouble) return AddWide(value, kind);
  Add(static_cast<double>(value), kind);
}

void Output::AddCopy(const Output& other, const Cell& cell) {
  if (cell.is_text()) return AddLabel(other.GetLabel(cell), cell.kind);
  if (cell.kind == Cell::Kind::kLongDouble) return AddWide(other.GetNumber(cell), cell.kind);
  cells.push_back(cell);
}

void Output::AddEnumLabel(std::string text, long double value, Cell::Kind kind) {
  AddLabel(std::move(text) + '\0' + FormatRoundTrip(value), kind);
}

void Output::AddLabel(std::string label, Cell::Kind kind) {
  Add(static_cast<double>(labels.size()), kind);
  labels.push_back(std::move(label));
}

std::size_t Output::OpenList() {
  Add(0, Cell::Kind::kList);
  return cells.size() - 1;
}

void Output::CloseList(std::size_t list_index, std::size_t length) {
  cells[list_index].value = static_cast<double>(length);
}

std::size_t Output::FindElementEnd(std::size_t cell_index) const {
  for (std::size_t remaining = 1; remaining > 0; ++cell_index) {
    const Cell& cell = cells[cell_index];
    if (cell.kind == Cell::Kind::kList) remaining += static_cast<std::size_t>(cell.value);
    if (cell.kind != Cell::Kind::kKey) --remaining;
  }
  return cell_index;
}

void Output::SortList(std::size_t list_index) {
  std::vector<std::span<const Cell>> elements;
  for (std::size_t begin = list_index + 1; begin < cells.size();) {
    const std::size_t end = FindElementEnd(begin);
    elements.emplace_back(&cells[begin], end - begin);
    begin = end;
  }
  const auto is_less = [this](const Cell& a, const Cell& b) {
    if (a.kind != b.kind) return a.kind < b.kind;
    if (a.is_text()) return GetLabel(a) < GetLabel(b);
    return a.value == b.value ? GetNumber(a) < GetNumber(b)
                              : std::is_lt(std::weak_order(a.value, b.value));
  };
  std::ranges::sort(elements, [&](auto a, auto b) {
    return std::ranges::lexicographical_compare(a, b, is_less);
  });
  std::vector<Cell> sorted;
  for (const auto element : elements) sorted.insert(sorted.end(), element.begin(), element.end());
  std::ranges::copy(sorted, cells.data() + list_index + 1);
}

void Output::Clear() {
  cells.clear();
  labels.clear();
  long_doubles.clear();
}

bool Output::operator==(const Output& other) const {
  return std::ranges::equal(cells, other.cells, [&](const Cell& a, const Cell& b) {
    return a.is_number() && b.is_number() ? GetNumber(a) == other.GetNumber(b)
                                          : HasSameShape(*this, a, other, b);
  });
}

bool HasSameShape(const Output& left, const Cell& a, const Output& right, const Cell& b) {
  if (a.kind != b.kind) return false;
  return a.is_text() ? left.GetLabel(a) == right.GetLabel(b) : a.value == b.value;
}

void ClaimOutputs::SetTypedMismatch(std::string source, std::string follow_up) {
  has_typed_mismatch = true;
  source_text = std::move(source);
  follow_up_text = std::move(follow_up);
}

RunResult::RunResult() = default;
RunResult::RunResult(const RunResult&) = default;
RunResult::RunResult(RunResult&&) noexcept = default;
RunResult& RunResult::operator=(const RunResult&) = default;
RunResult& RunResult::operator=(RunResult&&) noexcept = default;
RunResult::~RunResult() = default;

void RunResult::Reset(RunShape shape) {
  claims.resize(shape.claim_count);
  for (ClaimOutputs& outputs : claims) {
    outputs.arms.resize(shape.arm_count);
    for (Output& output : outputs.arms) output.Clear();
    outputs.unmapped.Clear();
    for (Output& output : outputs.terms) output.Clear();
    outputs.probabilities.clear();
    outputs.has_typed_mismatch = outputs.reads_inputs = false;
  }
  rejected_input_count = shrink_step_count = 0;
  input_accepted = true;
  arms_that_drew = changed_arms = input_hash = 0;
  arm_index = kSourceArm;
  source_modified = may_violate = is_correct = false;
  top_k_distance = 0;
  stage = Stage::kInput;
  if (error) error = {};
  source_input.clear();
  follow_up_inputs.clear();
  choices.clear();
  source_code.clear();
}

void RunResult::CaptureException() {
  if (error) return;
  error = GetCurrentError(stage);
  error.arm_index = arm_index;
}

}  // namespace metamorph::internal
