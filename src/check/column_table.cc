#include "check/column_table.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "metamorph/internal/print.h"
#include "shell/components.h"
#include "shell/error.h"

namespace metamorph::internal {
namespace {

bool IsComponent(const Cell& cell) { return cell.kind <= Cell::Kind::kLabel; }

void ValidateValueCount(double value_count, std::int64_t limit, ErrorCode code) {
  if (value_count <= static_cast<double>(limit)) return;
  ThrowError(code, {static_cast<std::int64_t>(std::min(value_count, 1e18)), limit});
}

}  // namespace

void ColumnTable::AddRun(const RunResult& result) {
  if (run_count_ == 0) CreateColumns(result);
  for (std::size_t claim = 0; claim < plan_.claims.size(); ++claim) {
    const auto add = plan_.claims[claim].claim.pooled ? &ColumnTable::AddPooledValues
                                                      : &ColumnTable::AddComponents;
    const ClaimOutputs& outputs = result.claims[claim];
    // The follow-up was skipped, or is a term of a linear combination.
    if (outputs.arms[kFirstFollowUpArm].cells.empty()) continue;
    if (plan_.claims[claim].claim.reference != Reference::kBaseline)
      (this->*add)(claim, kSourceArm, outputs);
    (this->*add)(claim, kFirstFollowUpArm, outputs);
  }
  for (std::size_t index = 0; index < columns_.size() && stored_input_ != nullptr; ++index)
    AddStoredRun(index);
  ++run_count_;
}

void ColumnTable::AddStoredRun(std::size_t column_index) {
  const BaselineComponent* const stored = metadata_[column_index].stored;
  if (stored == nullptr || columns_[column_index].retired) return;
  // A claim that has used all its runs is not tested again, whatever it receives.
  const auto run = static_cast<std::size_t>(run_count_ % settings_.test.stored_run_count);
  const bool is_pooled = !stored->ends.empty();
  const std::size_t end = is_pooled ? stored->ends[run] : run + 1;
  for (std::size_t i = is_pooled && run > 0 ? stored->ends[run - 1] : run; i < end; ++i)
    AddCell(column_index, kSourceArm, stored->values, stored->values.cells[i]);
  Series& series = columns_[column_index].source();
  if (is_pooled) series.ends.push_back(series.values.size());
}

void ColumnTable::AddKnownValue(std::size_t column_index, const Output& output, const Cell& cell) {
  Column& column = columns_[column_index];
  ColumnMetadata& metadata = metadata_[column_index];
  std::vector<double>& values = column.source().values;
  if (column.claim.statistic != Statistic::kVariance)
    return values.push_back(metadata.converter.Convert(output, cell, kSourceArm, values.size()));
  if (cell.value < 0)
    ThrowError(ErrorCode::kArgumentOutOfRange, {"a known Variance", "[0, inf)", cell.value});
  if (run_count_ == 0) {
    metadata.claim.shift = output.GetNumber(cell);
    column.claim.shift = cell.value;
  }
  values.push_back(GetDeclaredRange(column_index).value_or(std::pair(0.0, 0.0)).first);
}

void ColumnTable::CreateColumns(const RunResult& result) {
  if (stored_input_ != nullptr)
    ValidateBaselineShape(plan_, *stored_input_, settings_.baseline_path, result);
  for (std::size_t claim_index = 0; claim_index < plan_.claims.size(); ++claim_index) {
    const ClaimEntry& entry = plan_.claims[claim_index];
    const Output& shape = shapes_.emplace_back(
        result.claims[claim_index].arms[plan_.is_one_sample ? kFirstFollowUpArm : kSourceArm]);
    first_column_indices_.push_back(columns_.size());
    if (entry.claim.pooled) {
      AddColumn(claim_index, entry.name);
      continue;
    }
    const std::int64_t component_count = std::ranges::count_if(shape.cells, IsComponent);
    if (component_count > kMaxComponentCount) {
      ThrowError(ErrorCode::kTooManyComponents, {component_count, kMaxComponentCount});
    }
    VisitComponents(entry, shape, [&](std::size_t cell_index, const std::string& name) {
      if (IsComponent(shape.cells[cell_index])) AddColumn(claim_index, name);
    });
  }
}

void ColumnTable::AddColumn(std::size_t claim_index, std::string name) {
  Column& column = columns_.emplace_back();
  column.claim = RoundClaim(plan_.claims[claim_index].claim);
  column.claim_index = claim_index;

  metadata_.push_back({std::move(name), plan_.claims[claim_index].claim});
  if (column.claim.reference == Reference::kBaseline && stored_input_ != nullptr)
    metadata_.back().stored = &stored_input_->components[stored_column_count_++];
  metadata_.back().term_sums.resize(plan_.claims[claim_index].weights.size());
}

void ColumnTable::AddComponents(std::size_t claim_index, std::size_t arm_index,
                                const ClaimOutputs& outputs) {
  const Output& output = outputs.arms[arm_index];
  const Output& shape = shapes_[claim_index];
  const bool has_oracle_data = arm_index != kSourceArm && plan_.claims[claim_index].claim.IsKnown();
  std::size_t column_index = first_column_indices_[claim_index];
  // Lists store their lengths, so outputs of different sizes differ before either ends.
  for (std::size_t i = 0; i < shape.cells.size(); ++i) {
    const Cell& cell = output.cells[i];
    const Cell& first = shape.cells[i];
    if (IsComponent(cell) && IsComponent(first) && cell.is_number() == first.is_number()) {
      if (!columns_[column_index].retired) AddCell(column_index, arm_index, output, cell);
      if (has_oracle_data) {
        if (!outputs.probabilities.empty())
          AddProbability(column_index, cell.value, outputs.probabilities[i]);
        AddTerms(column_index, outputs.terms, i);
      }
      ++column_index;
    } else if (!HasSameShape(shape, first, output, cell)) {
      ThrowShapeError(claim_index, arm_index, output, i);
    }
  }
}

void ColumnTable::AddPooledValues(std::size_t claim_index, std::size_t arm_index,
                                  const ClaimOutputs& outputs) {
  const Output& output = outputs.arms[arm_index];
  const std::size_t column_index = first_column_indices_[claim_index];
  Column& column = columns_[column_index];
  if (column.retired) return;
  Series& series = column.arms[arm_index];
  const ColumnMetadata& metadata = metadata_[column_index];
  for (std::size_t i = 0; i < output.cells.size(); ++i) {
    if (!IsComponent(output.cells[i])) continue;
    AddCell(column_index, arm_index, output, output.cells[i]);
    if (arm_index != kSourceArm && !outputs.probabilities.empty())
      AddProbability(column_index, output.cells[i].value, outputs.probabilities[i]);
  }
  if (column.categorical && (metadata.has_bool || metadata.has_other_number))
    ThrowError(ErrorCode::kMixedPooledValues);
  ValidateValueCount(column.stored(), kMaxColumnValueCount, ErrorCode::kComponentStorageLimit);
  series.ends.push_back(series.values.size());
}

void ColumnTable::AddNumber(std::size_t column_index, std::size_t arm_index, const Output& output,
                            const Cell& cell) {
  Column& column = columns_[column_index];
  ColumnMetadata& metadata = metadata_[column_index];
  const Statistic statistic = column.claim.statistic;
  if (std::isinf(cell.value) &&
      (statistic == Statistic::kMean || statistic == Statistic::kVariance)) {
    ThrowError(ErrorCode::kInfiniteOutput, {metadata.name});
  }
  // Neither the values from MappedBy nor a linear combination are outputs.
  if (metadata.term_sums.empty()) {
    if (settings_.output_range && !(column.claim.mapped && arm_index == kSourceArm))
      ValidateOutputRange(
          column_index,
          arm_index == kSourceArm ? kSourceArm : plan_.claims[column.claim_index].arm_index, output,
          cell);
    (cell.is_bool ? metadata.has_bool : metadata.has_other_number) = true;
  }
  if (cell.kind != Cell::Kind::kInteger) {
    column.epsilon = std::max(column.epsilon, GetEpsilon(std::max(cell.kind, Cell::Kind::kDouble)));
  }
  std::vector<double>& values = column.arms[arm_index].values;
  values.push_back(metadata.converter.Convert(output, cell, arm_index, values.size()));
}

void ColumnTable::ValidateOutputRange(std::size_t column_index, std::size_t arm_index,
                                      const Output& output, const Cell& cell) const {
  const auto [low, high] = *settings_.output_range;
  const auto round = [&cell](double bound) {
    return cell.kind == Cell::Kind::kFloat ? static_cast<float>(bound) : bound;
  };
  if (cell.value >= std::min(low, round(low)) && cell.value <= std::max(high, round(high))) return;
  throw CheckException(
      {ErrorCode::kOutputOutOfRange,
       {metadata_[column_index].name, PrintNumber(output.GetNumber(cell), cell.kind), low, high},
       arm_index == kSourceArm ? Stage::kSourceRun : Stage::kFollowUpRun,
       arm_index});
}

void ColumnTable::AddTerms(std::size_t column_index, const std::vector<Output>& terms,
                           std::size_t cell_index) {
  ColumnMetadata& metadata = metadata_[column_index];
  for (std::size_t arm = 0; arm < terms.size(); ++arm) {
    const Cell& cell = terms[arm].cells[cell_index];
    if (settings_.output_range) ValidateOutputRange(column_index, arm, terms[arm], cell);
    (cell.is_bool ? metadata.has_bool : metadata.has_other_number) = true;
    metadata.term_sums[arm] += cell.value;
  }
}

void ColumnTable::AddProbability(std::size_t column_index, double value,
                                 const ProbabilityInterval& interval) {
  // An approximate distribution function may decrease by this much.
  constexpr double kMaxDecrease = 1e-3;
  if (columns_[column_index].retired) return;
  columns_[column_index].follow_up().probabilities.push_back(interval);
  const auto previous = std::exchange(metadata_[column_index].previous_value, {{value, interval}});
  if (!previous) return;
  const auto& [other_value, other] = *previous;
  if ((value < other_value ? interval.lower - other.upper : other.lower - interval.upper) >
      kMaxDecrease)
    ThrowError(ErrorCode::kDecreasingCdf,
               {std::min(value, other_value), std::max(value, other_value)});
}

std::optional<std::pair<double, double>> ColumnTable::GetDeclaredRange(
    std::size_t column_index) const {
  const ColumnMetadata& metadata = metadata_[column_index];
  const auto range = metadata.has_bool && !metadata.has_other_number ? std::pair(0.0, 1.0)
                                                                     : settings_.output_range;
  const std::vector<double>& weights = plan_.claims[columns_[column_index].claim_index].weights;
  if (!range || weights.empty()) return range;
  std::pair<double, double> sum;
  for (const double weight : weights) {
    sum.first += std::min(weight * range->first, weight * range->second);
    sum.second += std::max(weight * range->first, weight * range->second);
  }
  return sum;
}

void ColumnTable::UpdateMaxRanges(std::vector<double>& ranges) const {
  ranges.resize(std::max(ranges.size(), columns_.size()));
  for (std::size_t i = 0; i < columns_.size(); ++i) {
    if (!columns_[i].claim.IsKnown() || columns_[i].follow_up().values.empty()) continue;
    const auto [low, high] = std::ranges::minmax(columns_[i].follow_up().values);
    ranges[i] = std::max(ranges[i], high - low);
  }
}

void ColumnTable::AddCategory(std::size_t column_index, std::size_t arm_index,
                              const std::string& label) {
  Column& column = columns_[column_index];
  auto& indices = metadata_[column_index].category_indices;
  column.categorical = true;
  const auto [entry, is_new] = indices.try_emplace(label, column.categories.size());
  column.arms[arm_index].values.push_back(static_cast<double>(entry->second));
  if (!is_new) return;
  if (std::ssize(indices) > kMaxCategoryCount)
    ThrowError(ErrorCode::kTooManyCategories, {kMaxCategoryCount});
  column.categories.push_back(PrintLabel(label));
  for (const auto& [other_label, other_index] : indices) {
    if (other_index == entry->second || !ArePrintedAlike(label, other_label)) continue;
    column.categories[other_index] = PrintLabel(other_label, /*with_value=*/true);
    column.categories.back() = PrintLabel(label, /*with_value=*/true);
  }
}

void ColumnTable::FinishBatch() {
  for (std::size_t i = 0; i < columns_.size(); ++i) {
    Column& column = columns_[i];
    ColumnMetadata& metadata = metadata_[i];
    // Detect(Absolute(x)) is in the output's unit.
    if (!metadata.converter.FinishBatch(metadata.claim, !settings_.test.detect_absolute, column)) {
      ThrowError(ErrorCode::kPrecisionLoss, {metadata.name});
    }
    column.range.reset();
    if (column.categorical || column.claim.mapped || !metadata.converter.is_identity()) continue;
    column.range = GetDeclaredRange(i);
    // An oracle's bound may be trivial for some inputs, but a constant one is a mistake.
    const ClaimEntry& entry = plan_.claims[column.claim_index];
    if (!column.range || !column.claim.IsKnown() || entry.reference_text.empty() ||
        column.source().values.empty())
      continue;
    const auto [low, high] = *column.range;
    if (column.source().values.front() < low || column.source().values.front() > high)
      ThrowError(ErrorCode::kKnownValueOutOfRange,
                 {metadata.name, entry.reference_text, low, high});
  }
}

void ColumnTable::ThrowShapeError(std::size_t claim_index, std::size_t arm_index,
                                  const Output& output, std::size_t cell_index) const {
  const Output& shape = shapes_[claim_index];
  const bool is_length = shape.cells[cell_index].kind == Cell::Kind::kList;
  throw CheckException({is_length ? ErrorCode::kLengthChanged : ErrorCode::kLayoutChanged,
                        {GetComponentName(plan_.claims[claim_index], shape, cell_index),
                         PrintCell(shape, cell_index), PrintCell(output, cell_index), run_count_},
                        arm_index == kSourceArm ? Stage::kSourceRun : Stage::kFollowUpRun,
                        plan_.claims[claim_index].arm_index});
}

std::uint64_t ColumnTable::GetRetiredArms() const {
  if (plan_.follow_up_count == 1 || plan_.HasOracle()) return 0;
  std::uint64_t retired = 0;
  std::uint64_t needed = 0;
  for (const Column& column : columns_)
    (column.retired ? retired : needed) |= GetArmBit(plan_.claims[column.claim_index].arm_index);
  return retired & ~needed;
}

std::vector<double> ColumnTable::GetTermMeans(std::size_t index) const {
  std::vector<double> means = metadata_[index].term_sums;
  for (double& mean : means) mean /= static_cast<double>(run_count_);
  return means;
}

void ColumnTable::ValidateStorage(std::int64_t run_count) const {
  double total_value_count = 0;
  for (const Column& column : columns_) {
    if (column.retired) continue;
    const double values_per_run = column.claim.pooled
                                      ? column.stored() / static_cast<double>(run_count_)
                                      : static_cast<double>(column.arms.size());
    const double value_count = values_per_run * static_cast<double>(run_count);
    ValidateValueCount(value_count, kMaxColumnValueCount, ErrorCode::kComponentStorageLimit);
    total_value_count += value_count;
  }
  ValidateValueCount(total_value_count, kMaxStoredValueCount, ErrorCode::kStorageLimit);
}

std::int64_t ColumnTable::GetForecastRunCount() const {
  // Pooled batches may differ in length, so one is not enough to estimate the mean length.
  const auto is_pooled = [](const ClaimEntry& entry) { return entry.claim.pooled; };
  return std::ranges::any_of(plan_.claims, is_pooled) ? 16 : 1;
}

}  // namespace metamorph::internal
