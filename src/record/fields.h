#ifndef METAMORPH_SRC_RECORD_FIELDS_H_
#define METAMORPH_SRC_RECORD_FIELDS_H_

// The JSON names of a record's enumerators and fields, shared by the writer and the reader.

#include <array>
#include <concepts>
#include <string_view>
#include <type_traits>

#include "record/record.h"

namespace metamorph::records {

// In the order of each enum's values.
constexpr std::array<std::string_view, 4> GetEnumNames(Status /*tag*/) {
  return {"failed", "unfinished", "passed", "skipped"};
}
constexpr std::array<std::string_view, 4> GetEnumNames(Verdict /*tag*/) {
  return {"holds", "violated", "undecided", "error"};
}
constexpr std::array<std::string_view, 9> GetEnumNames(Measure /*tag*/) {
  return {"mean",  "variance",    "quantile",        "rank",      "spread",
          "share", "correlation", "autocorrelation", "dependence"};
}
constexpr std::array<std::string_view, 9> GetEnumNames(Method /*tag*/) {
  return {"welch", "student",        "paired_t", "rank_sum",          "signed_rank",
          "mood",  "brown_forsythe", "f",        "kolmogorov_smirnov"};
}

template <class Enum>
  requires std::is_enum_v<Enum>
constexpr std::string_view GetEnumName(Enum value) {
  return GetEnumNames(value).at(static_cast<std::size_t>(value));
}

// T when decoding, const T when encoding.
template <class U, class T>
concept MaybeConst = std::same_as<std::remove_const_t<U>, T>;

// Every field added after the first release is optional, so that older records still decode.
enum class Presence { kRequired, kOptional };

#define METAMORPH_FIELD(name) visit(#name, value.name, Presence::kRequired)
#define METAMORPH_OPTIONAL_FIELD(name) visit(#name, value.name, Presence::kOptional)

void VisitFields(MaybeConst<Estimate> auto& value, auto visit) {
  METAMORPH_FIELD(input);
  METAMORPH_FIELD(component);
  METAMORPH_FIELD(measure);
  METAMORPH_FIELD(quantile);
  METAMORPH_FIELD(category);
  METAMORPH_FIELD(source);
  METAMORPH_FIELD(expected);
  METAMORPH_FIELD(observed);
  METAMORPH_FIELD(low);
  METAMORPH_FIELD(high);
  METAMORPH_FIELD(detectable);
  METAMORPH_FIELD(at_fault);
  METAMORPH_FIELD(method);
  METAMORPH_FIELD(p_value);
  METAMORPH_OPTIONAL_FIELD(other_component);
  METAMORPH_OPTIONAL_FIELD(lag);
  METAMORPH_OPTIONAL_FIELD(follow_up);
}

void VisitFields(MaybeConst<SearchAxis> auto& value, auto visit) {
  METAMORPH_FIELD(name);
  METAMORPH_FIELD(is_logarithmic);
  METAMORPH_FIELD(values);
}

void VisitFields(MaybeConst<SearchPlot> auto& value, auto visit) {
  METAMORPH_FIELD(x);
  METAMORPH_FIELD(y);
  METAMORPH_FIELD(effect_sizes);
}

void VisitFields(MaybeConst<SearchFindings> auto& value, auto visit) {
  METAMORPH_FIELD(candidates);
  METAMORPH_FIELD(region);
  METAMORPH_FIELD(regression_test);
  METAMORPH_FIELD(plot);
}

void VisitFields(MaybeConst<DependencePlot> auto& value, auto visit) {
  METAMORPH_FIELD(x_component);
  METAMORPH_FIELD(y_component);
  METAMORPH_FIELD(expected_x);
  METAMORPH_FIELD(expected_y);
  METAMORPH_FIELD(observed_x);
  METAMORPH_FIELD(observed_y);
  METAMORPH_FIELD(expected_by_lag);
  METAMORPH_FIELD(observed_by_lag);
}

void VisitFields(MaybeConst<Example> auto& value, auto visit) {
  METAMORPH_FIELD(index);
  METAMORPH_FIELD(source_input);
  METAMORPH_FIELD(follow_up_input);
  METAMORPH_FIELD(shrink_steps);
  METAMORPH_FIELD(component);
  METAMORPH_FIELD(source_output);
  METAMORPH_FIELD(expected);
  METAMORPH_FIELD(observed);
  METAMORPH_FIELD(also);
  METAMORPH_OPTIONAL_FIELD(outputs);
}

void VisitFields(MaybeConst<Sketch> auto& value, auto visit) {
  METAMORPH_FIELD(component);
  METAMORPH_FIELD(expected);
  METAMORPH_FIELD(observed);
}

void VisitFields(MaybeConst<BaselineFindings> auto& value, auto visit) {
  METAMORPH_FIELD(path);
  METAMORPH_FIELD(stored_runs);
  METAMORPH_FIELD(is_recorded);
}

void VisitFields(MaybeConst<Findings> auto& value, auto visit) {
  METAMORPH_FIELD(verdict);
  METAMORPH_FIELD(statistical);
  METAMORPH_FIELD(claim);
  METAMORPH_FIELD(cause);
  METAMORPH_FIELD(advice);
  METAMORPH_FIELD(example);
  METAMORPH_FIELD(cases);
  METAMORPH_FIELD(violations);
  METAMORPH_FIELD(runs);
  METAMORPH_FIELD(allowed);
  METAMORPH_FIELD(estimates);
  METAMORPH_FIELD(sketch);
  METAMORPH_OPTIONAL_FIELD(dependence);
  METAMORPH_OPTIONAL_FIELD(search);
  METAMORPH_FIELD(alpha);
  METAMORPH_FIELD(power);
  METAMORPH_FIELD(detect);
  METAMORPH_FIELD(seed);
  METAMORPH_FIELD(replay);
  METAMORPH_OPTIONAL_FIELD(has_own_entropy);
  METAMORPH_OPTIONAL_FIELD(duration_us);
  METAMORPH_OPTIONAL_FIELD(follow_up_count);
  METAMORPH_OPTIONAL_FIELD(allowed_rate);
  METAMORPH_OPTIONAL_FIELD(unseen_share);
  METAMORPH_OPTIONAL_FIELD(baseline);
}

void VisitFields(MaybeConst<Assertion> auto& value, auto visit) {
  METAMORPH_FIELD(file);
  METAMORPH_FIELD(line);
  visit("wanted", value.expected_verdict, Presence::kRequired);
  METAMORPH_FIELD(findings);
  visit("report", value.report_text, Presence::kRequired);
}

void VisitFields(MaybeConst<Rate> auto& value, auto visit) {
  METAMORPH_FIELD(count);
  METAMORPH_FIELD(total);
  METAMORPH_FIELD(value);
  METAMORPH_FIELD(low);
  METAMORPH_FIELD(high);
}

void VisitFields(MaybeConst<Distances> auto& value, auto visit) {
  METAMORPH_FIELD(mean);
  METAMORPH_FIELD(lower_quartile);
  METAMORPH_FIELD(median);
  METAMORPH_FIELD(upper_quartile);
}

void VisitFields(MaybeConst<StrengthRate> auto& value, auto visit) {
  METAMORPH_FIELD(strength);
  METAMORPH_FIELD(violations);
}

void VisitFields(MaybeConst<RelationFindings> auto& value, auto visit) {
  METAMORPH_FIELD(name);
  METAMORPH_FIELD(violations);
  METAMORPH_FIELD(violating_inputs);
  METAMORPH_FIELD(strengths);
  METAMORPH_FIELD(accuracy);
  METAMORPH_FIELD(jaccard);
}

void VisitFields(MaybeConst<PairComparison> auto& value, auto visit) {
  METAMORPH_FIELD(first);
  METAMORPH_FIELD(second);
  METAMORPH_FIELD(difference);
  METAMORPH_FIELD(statistic);
  METAMORPH_FIELD(p_value);
  METAMORPH_FIELD(holm_p_value);
}

void VisitFields(MaybeConst<Comparison> auto& value, auto visit) {
  METAMORPH_FIELD(statistic);
  METAMORPH_FIELD(p_value);
  METAMORPH_FIELD(pairs);
}

void VisitFields(MaybeConst<SubjectFindings> auto& value, auto visit) {
  METAMORPH_FIELD(name);
  METAMORPH_FIELD(relations);
  METAMORPH_FIELD(violations);
  METAMORPH_FIELD(accuracy);
  METAMORPH_FIELD(accuracy_comparison);
  METAMORPH_FIELD(relation_comparison);
}

void VisitFields(MaybeConst<StudyResult> auto& value, auto visit) {
  METAMORPH_FIELD(inputs);
  METAMORPH_FIELD(seed);
  METAMORPH_FIELD(top_k);
  METAMORPH_FIELD(subjects);
  METAMORPH_FIELD(subject_comparison);
}

void VisitFields(MaybeConst<DiscoveredRelation> auto& value, auto visit) {
  METAMORPH_FIELD(transformation);
  METAMORPH_FIELD(members);
  METAMORPH_FIELD(output);
  METAMORPH_FIELD(effect);
  METAMORPH_FIELD(symbol);
  METAMORPH_FIELD(statistical);
  METAMORPH_FIELD(test_name);
}

void VisitFields(MaybeConst<Discovery> auto& value, auto visit) {
  METAMORPH_FIELD(relations);
  METAMORPH_FIELD(warnings);
  METAMORPH_FIELD(members);
  METAMORPH_FIELD(outputs);
  METAMORPH_FIELD(run_count);
  METAMORPH_FIELD(report);
  METAMORPH_FIELD(test_code);
}

void VisitFields(MaybeConst<Study> auto& value, auto visit) {
  METAMORPH_FIELD(title);
  METAMORPH_FIELD(result);
  visit("report", value.report_text, Presence::kRequired);
}

void VisitFields(MaybeConst<Failure> auto& value, auto visit) {
  METAMORPH_FIELD(file);
  METAMORPH_FIELD(line);
  METAMORPH_FIELD(message);
  METAMORPH_OPTIONAL_FIELD(user_message);
}

void VisitFields(MaybeConst<RunningCheck> auto& value, auto visit) {
  METAMORPH_FIELD(file);
  METAMORPH_FIELD(line);
  METAMORPH_FIELD(claim);
  METAMORPH_FIELD(details);
}

// Without "format" and "assertions", which precede these fields in the file.
void VisitFields(MaybeConst<Record> auto& value, auto visit) {
  visit("test", value.test_name, Presence::kRequired);
  visit("repeat", value.repeat_index, Presence::kRequired);
  visit("program", value.program_path, Presence::kRequired);
  METAMORPH_FIELD(built_us);
  visit("launch", value.launch_id, Presence::kRequired);
  visit("replay", value.replay_command, Presence::kRequired);
  METAMORPH_FIELD(started_us);
  METAMORPH_FIELD(finished_us);
  METAMORPH_FIELD(status);
  METAMORPH_FIELD(skip_reason);
  METAMORPH_FIELD(studies);
  METAMORPH_OPTIONAL_FIELD(discoveries);
  METAMORPH_FIELD(failures);
  METAMORPH_OPTIONAL_FIELD(running_check);
}

#undef METAMORPH_FIELD
#undef METAMORPH_OPTIONAL_FIELD

}  // namespace metamorph::records

#endif  // METAMORPH_SRC_RECORD_FIELDS_H_
