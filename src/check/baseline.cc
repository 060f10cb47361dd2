#include "check/baseline.h"

#include <algorithm>
#include <memory>
#include <utility>

#include "check/case_counter.h"
#include "check/column_table.h"
#include "check/run_check.h"
#include "check/sampler.h"
#include "inference/sample_size.h"
#include "metamorph/internal/print.h"
#include "shell/components.h"

namespace metamorph::internal {
namespace {

bool IsStoredCell(const Cell& cell) { return cell.kind <= Cell::Kind::kLabel; }

// The components of a result, without values. Their names come from the types alone, since the
// call's text differs between a macro and CheckDistribution.
std::vector<BaselineComponent> ListComponents(const Plan& plan, const RunResult& result) {
  std::vector<BaselineComponent> components;
  for (std::size_t index = 0; index < plan.claims.size(); ++index) {
    ClaimEntry entry = plan.claims[index];
    if (entry.claim.reference != Reference::kBaseline) continue;
    entry.name =
        entry.member < 0 ? "" : plan.output_members[static_cast<std::size_t>(entry.member)].name;
    if (entry.claim.pooled) {
      components.push_back({entry.name + "[*]", {}, {}});
      continue;
    }
    const Output& output = result.claims[index].arms[kFirstFollowUpArm];
    VisitComponents(entry, output, [&](std::size_t cell_index, const std::string& name) {
      if (IsStoredCell(output.cells[cell_index])) components.push_back({name, {}, {}});
    });
  }
  return components;
}

// Returns the number of values. The result must have the shape that the components came from.
std::int64_t AppendRun(const Plan& plan, const RunResult& result,
                       std::vector<BaselineComponent>& components) {
  std::int64_t value_count = 0;
  auto component = components.begin();
  for (std::size_t index = 0; index < plan.claims.size(); ++index) {
    const ExactClaim& claim = plan.claims[index].claim;
    if (claim.reference != Reference::kBaseline) continue;
    const Output& output = result.claims[index].arms[kFirstFollowUpArm];
    for (const Cell& cell : output.cells) {
      if (!IsStoredCell(cell)) continue;
      (claim.pooled ? component : component++)->values.AddCopy(output, cell);
      ++value_count;
    }
    if (!claim.pooled) continue;
    component->ends.push_back(component->values.cells.size());
    ++component;
  }
  return value_count;
}

// Such as "waits[3] as a number".
std::string DescribeComponent(const std::vector<BaselineComponent>& components, std::size_t index,
                              bool with_type) {
  if (index >= components.size()) return "";
  const auto& [name, values, ends] = components[index];
  std::string text = name.empty() ? "the whole output" : name;
  if (!with_type) return text;
  return text + (values.cells.front().is_number() ? " as a number" : " as a label");
}

void AppendUnits(const OutputLayout& layout, long double tick, std::string& units) {
  if (tick == 0) {
    for (const OutputLayout& child : layout.children) AppendUnits(child, child.tick, units);
    return;
  }
  units.append(units.empty() ? "" : ", ")
      .append(layout.member_name)
      .append(layout.member_name.empty() ? "" : ": ")
      .append(FormatUnit(tick));
}

class BaselineRecorder {
 public:
  BaselineRecorder(const Plan& plan, const Context& context, CheckOutcome& outcome)
      : plan_(plan),
        settings_(context.settings),
        outcome_(outcome),
        sampler_(plan, context, outcome),
        baseline_{context.seed, settings_.test.fixed_run_count.value_or(
                                    ComputeBaselineRunCount(settings_.test))} {}

  void Run() {
    baseline_.units = ListDurationUnits(plan_);
    CaseCounter case_counter(plan_);
    for (std::int64_t index = 0; index < settings_.input_count; ++index) {
      try {
        const RunResult& prepared = sampler_.PrepareInput(index);
        if (!case_counter.RecordCase(index, prepared)) continue;
        outcome_.case_count = case_counter.case_count();
        RecordInput(baseline_.inputs.emplace_back(
            BaselineInput{prepared.source_input, prepared.input_hash}));
      } catch (...) {
        sampler_.ReportInput();
        throw;
      }
    }
    case_counter.ValidateCaseCount();
    if (!sampler_.subject_is_random())
      ThrowError(ErrorCode::kDeterministicSubject, {baseline_.run_count});
    outcome_.recorded_baseline = std::make_shared<const Baseline>(std::move(baseline_));
  }

 private:
  void RecordInput(BaselineInput& input) {
    // It rejects the outputs that the check could not compare.
    ColumnTable table(plan_, settings_);
    const std::int64_t total_run_count = baseline_.run_count * settings_.input_count;
    sampler_.SetSharedSeeds(true);
    sampler_.Sample(baseline_.run_count, total_run_count, [&](const RunResult& result) {
      table.AddRun(result);
      if (sampler_.input_run_count() == 1) input.components = ListComponents(plan_, result);
      value_count_ += AppendRun(plan_, result, input.components);
      const double forecast = static_cast<double>(value_count_) /
                              static_cast<double>(outcome_.run_count) *
                              static_cast<double>(total_run_count);
      if (outcome_.run_count >= table.GetForecastRunCount() && forecast > kMaxBaselineValueCount) {
        ThrowError(ErrorCode::kBaselineTooLarge,
                   {static_cast<std::int64_t>(std::min(forecast, 1e18)), kMaxBaselineValueCount});
      }
      return true;
    });
    if (std::ranges::all_of(input.components,
                            [](const auto& each) { return each.values.cells.empty(); }))
      ThrowError(ErrorCode::kEmptyOutput, {plan_.FindClaim(Reference::kBaseline)->name});
  }

  const Plan& plan_;
  const Settings& settings_;
  CheckOutcome& outcome_;
  Sampler sampler_;
  Baseline baseline_;
  std::int64_t value_count_ = 0;
};

}  // namespace

std::string ListDurationUnits(const Plan& plan) {
  std::string units;
  for (const ClaimEntry& entry : plan.claims) {
    if (entry.claim.reference == Reference::kBaseline) AppendUnits(entry.layout, entry.tick, units);
  }
  return units;
}

const BaselineInput& FindBaselineInput(const Baseline& baseline, const std::string& path,
                                       std::int64_t position, const RunResult& prepared) {
  if (position >= std::ssize(baseline.inputs))
    ThrowError(ErrorCode::kBaselineInputCount, {path, std::ssize(baseline.inputs), "more"});
  const BaselineInput& stored = baseline.inputs[static_cast<std::size_t>(position)];
  if (stored.hash != prepared.input_hash ||
      (stored.hash == 0 && stored.text != prepared.source_input))
    ThrowError(ErrorCode::kBaselineInputChanged, {path, stored.text});
  return stored;
}

void ValidateBaselineShape(const Plan& plan, const BaselineInput& stored, const std::string& path,
                           const RunResult& result) {
  std::vector<BaselineComponent> current = ListComponents(plan, result);
  AppendRun(plan, result, current);
  for (std::size_t i = 0; i < std::max(current.size(), stored.components.size()); ++i) {
    const bool has_same_name = i < current.size() && i < stored.components.size() &&
                               current[i].name == stored.components[i].name &&
                               current[i].ends.empty() == stored.components[i].ends.empty();
    if (has_same_name) {
      const std::vector<Cell>& now = current[i].values.cells;
      const std::vector<Cell>& before = stored.components[i].values.cells;
      if (now.empty() || before.empty() || now[0].is_number() == before[0].is_number()) continue;
    }
    ThrowError(ErrorCode::kBaselineShapeChanged,
               {path, DescribeComponent(stored.components, i, has_same_name),
                DescribeComponent(current, i, has_same_name)});
  }
}

void RecordBaseline(const Plan& plan, const Context& context, CheckOutcome& outcome) {
  BaselineRecorder(plan, context, outcome).Run();
}

}  // namespace metamorph::internal
