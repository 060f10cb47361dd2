#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>
#include <map>

#include "cli/report/chart.h"
#include "cli/report/report_text.h"
#include "cli/report/sections.h"
#include "format/decision_text.h"

namespace metamorph::report {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr double kMinBinCount = 6;
constexpr double kMaxBinCount = 24;
constexpr std::int64_t kMaxDifferenceRowCount = 5;
constexpr std::size_t kMaxTrajectoryCount = 2;
constexpr std::size_t kMinTrajectoryLength = 5;

std::string FormatComponentSuffix(const std::string& component) {
  return component.empty() ? "" : " of " + component;
}

// The CSS class of the estimates that prevented a pass. Only a violation is red.
std::string_view GetHighlightClass(const Findings& findings) {
  return findings.verdict == Verdict::kViolated ? "violating" : "inconclusive";
}

// The CDF at `value`, interpolated linearly between evenly spaced `quantiles`.
double InterpolateCdf(const std::vector<double>& quantiles, double value) {
  const auto upper = std::ranges::lower_bound(quantiles, value);
  if (upper == quantiles.begin()) return 0;
  if (upper == quantiles.end()) return 1;
  const double fraction = (value - upper[-1]) / (upper[0] - upper[-1]);
  return (static_cast<double>(upper - quantiles.begin() - 1) + fraction) /
         static_cast<double>(quantiles.size() - 1);
}

// Heights are in percent. The first and last bins include the values outside the axis.
std::vector<Point> ComputeHistogramOutline(const std::vector<double>& quantiles, const Axis& axis,
                                           int bin_count) {
  const auto get_edge = [&](int i) { return axis.low + (axis.high - axis.low) * i / bin_count; };
  std::vector<Point> outline = {{axis.low, 0}};
  double previous_cdf = 0;
  for (int i = 1; i <= bin_count; ++i) {
    const double cdf = i == bin_count ? 1 : InterpolateCdf(quantiles, get_edge(i));
    outline.push_back({get_edge(i - 1), 100 * (cdf - previous_cdf)});
    outline.push_back({get_edge(i), 100 * (cdf - previous_cdf)});
    previous_cdf = cdf;
  }
  outline.push_back({axis.high, 0});
  return outline;
}

void AddHistograms(Html& out, const Sketch& sketch, double sample_size,
                   const std::vector<LegendEntry>& legend) {
  double low = kInfinity;
  double high = -kInfinity;
  std::size_t integer_count = 0;
  for (const std::vector<double>* quantiles : {&sketch.expected, &sketch.observed}) {
    if (quantiles->size() < 2 || !std::ranges::all_of(*quantiles, IsPlottable)) return;
    if (!std::ranges::is_sorted(*quantiles)) return;
    // The range is clipped, or a heavy tail would leave all other values in one bin.
    const double percentile_5 = (*quantiles)[quantiles->size() / 20];
    const double percentile_95 = (*quantiles)[quantiles->size() - 1 - quantiles->size() / 20];
    const double margin =
        percentile_95 > percentile_5 ? (percentile_95 - percentile_5) / 2 : kInfinity;
    low = std::min(low, std::max(quantiles->front(), percentile_5 - margin));
    high = std::max(high, std::min(quantiles->back(), percentile_95 + margin));
    for (const double value : *quantiles) integer_count += value == std::round(value) ? 1U : 0U;
  }
  const bool is_clipped = std::min(sketch.expected.front(), sketch.observed.front()) < low ||
                          std::max(sketch.expected.back(), sketch.observed.back()) > high;

  auto bin_count =
      static_cast<int>(std::clamp(std::sqrt(2 * sample_size), kMinBinCount, kMaxBinCount));
  // For integer outputs every bin spans the same number of integers, which avoids aliasing.
  const bool is_integer = integer_count > sketch.expected.size() * 3 / 2 && std::abs(low) < 1e12;
  if (is_integer) {
    const double value_count = std::ceil(high) - std::floor(low) + 1;
    const double bin_width = std::ceil(value_count / kMaxBinCount);
    bin_count = static_cast<int>(std::ceil(value_count / bin_width));
    low = std::floor(low) - 0.5;
    high = low + bin_width * bin_count;
  }
  const Axis x_axis = MakeAxis(low, high, is_integer ? 1 : 0);
  const std::vector<Point> expected = ComputeHistogramOutline(sketch.expected, x_axis, bin_count);
  const std::vector<Point> observed = ComputeHistogramOutline(sketch.observed, x_axis, bin_count);
  Axis y_axis = MakeAxis(0, std::max(std::ranges::max(expected, {}, &Point::y).y,
                                     std::ranges::max(observed, {}, &Point::y).y));
  for (Tick& tick : y_axis.ticks) tick.label += "%";

  const std::string title =
      "Distribution" + FormatComponentSuffix(sketch.component) + ", in percent of the runs";
  Chart chart(x_axis, y_axis, title);
  chart.AddArea(observed, kObservedLegend.css_class);
  chart.AddArea(expected, kExpectedLegend.css_class);
  AddFigure(out, title, chart.FinishSvg(), legend,
            is_clipped ? "The first and last bins include the tails." : "");
}

// A sample of the expected distribution lies on the diagonal.
void AddQuantilePlot(Html& out, const Sketch& sketch) {
  if (sketch.expected.empty() || sketch.expected.size() != sketch.observed.size()) return;
  std::vector<Point> points;
  double low = kInfinity;
  double high = -kInfinity;
  for (std::size_t i = 0; i < sketch.expected.size(); ++i) {
    const Point point{sketch.expected[i], sketch.observed[i]};
    if (!IsPlottable(point.x) || !IsPlottable(point.y)) return;
    points.push_back(point);
    low = std::min({low, point.x, point.y});
    high = std::max({high, point.x, point.y});
  }
  const double margin = (high - low) / 25;
  const Axis axis = MakeAxis(low - margin, high + margin);
  const std::string title = "Q-Q plot" + FormatComponentSuffix(sketch.component) +
                            ": observed (y) against expected (x) quantiles";
  Chart chart(axis, axis, title);
  chart.AddLine(std::array<Point, 2>{{{low, low}, {high, high}}}, kExpectedLegend.css_class);
  for (const Point point : points) chart.AddMarker(point, kObservedLegend.css_class);
  AddFigure(out, title, chart.FinishSvg(),
            {{kExpectedLegend.css_class, "equal distributions"},
             {kObservedLegend.css_class, "quantiles in steps of 1/64"}});
}

// Without a follow-up, the expected values are known or stored.
std::vector<LegendEntry> MakeArmLegend(const Findings& findings) {
  if (findings.follow_up_count > 0) return {kExpectedLegend, kObservedLegend};
  return {{kExpectedLegend.css_class, findings.baseline ? "baseline" : "expected"},
          {kObservedLegend.css_class, "observed"}};
}

// Symmetric about 0, and wide enough for the difference, its interval and Detect.
Axis MakeDifferenceAxis(const Estimate& estimate) {
  double half_width = 0;
  for (const double value :
       {estimate.observed - estimate.expected, estimate.low, estimate.high, estimate.detectable}) {
    if (IsPlottable(value)) half_width = std::max(half_width, 1.1 * std::abs(value));
  }
  Axis axis = MakeAxis(-half_width, half_width);
  if (estimate.measure == Measure::kShare || estimate.measure == Measure::kRank) {
    for (Tick& tick : axis.ticks) tick.label = FormatPercent(tick.value);
  }
  return axis;
}

void AddDifferenceRow(Html& out, const Findings& findings, const Estimate& estimate) {
  std::string label = internal::FormatMeasure(estimate);
  if (!estimate.component.empty()) label.insert(0, estimate.component + ": ");
  if (findings.follow_up_count > 1)
    label += ", follow-up " + std::to_string(estimate.follow_up + 1);
  if (findings.cases > 1) label += ", input #" + std::to_string(estimate.input);
  std::string value = "observed " + internal::FormatEstimateValue(estimate, estimate.observed, "") +
                      ", expected " +
                      internal::FormatEstimateValue(estimate, estimate.expected, "");
  if (estimate.method || estimate.p_value < 1) {
    value += ", p = " + FormatSignificant(estimate.p_value, 2);
  }
  const Axis axis = MakeDifferenceAxis(estimate);
  const auto make_segment = [&](double low, double high, std::string_view css_class) {
    return Segment{NormalizeValue(axis, low), NormalizeValue(axis, high), css_class};
  };
  const double difference = estimate.observed - estimate.expected;
  AddBarRow(out, label, value,
            {{0, 1, "rule"},
             make_segment(-estimate.detectable, estimate.detectable, "detect"),
             {0.499, 0.501, "zero"},
             make_segment(estimate.low, estimate.high, "interval"),
             make_segment(difference, difference, "point")},
            estimate.at_fault ? GetHighlightClass(findings) : "");
  AddBarAxis(out, axis);
}

void AddDifferences(Html& out, const Findings& findings) {
  Html rows;
  std::int64_t estimate_count = 0;
  bool has_detect_band = false;
  for (const Estimate& estimate : findings.estimates) {
    if (!IsPlottable(estimate.observed - estimate.expected)) continue;
    if (++estimate_count > kMaxDifferenceRowCount) continue;
    AddDifferenceRow(rows, findings, estimate);
    has_detect_band = has_detect_band || estimate.detectable > 0;
  }
  if (estimate_count == 0) return;
  std::vector<LegendEntry> legend = {{"interval", "95% confidence interval"},
                                     {"zero", "no difference"}};
  if (has_detect_band) legend.push_back({"detect", "smaller than Detect"});
  AddFigure(out, "Observed minus expected", rows, legend,
            estimate_count > kMaxDifferenceRowCount
                ? "The first " + FormatInteger(kMaxDifferenceRowCount) + " of " +
                      FormatCount(estimate_count, "estimate") + "."
                : "");
}

using Trajectory = std::map<int, const Estimate*>;  // By element index.

// Groups the means of components such as "glucose[7]" by the name before the index, for the input
// of the first estimate.
std::map<std::string, Trajectory> FindTrajectories(const std::vector<Estimate>& estimates) {
  std::map<std::string, Trajectory> trajectories;
  for (const Estimate& estimate : estimates) {
    if (estimate.measure != Measure::kMean || estimate.input != estimates.front().input ||
        estimate.follow_up != estimates.front().follow_up)
      continue;
    if (!IsPlottable(estimate.expected) || !IsPlottable(estimate.observed)) continue;
    const std::string& name = estimate.component;
    const std::size_t bracket = name.rfind('[');
    if (bracket == std::string::npos) continue;
    int index = 0;
    const auto [end, error] = std::from_chars(&name[bracket + 1], name.data() + name.size(), index);
    if (error == std::errc() && std::string_view(end) == "]") {
      trajectories[name.substr(0, bracket)][index] = &estimate;
    }
  }
  std::erase_if(trajectories,
                [](const auto& entry) { return entry.second.size() < kMinTrajectoryLength; });
  return trajectories;
}

void AddTrajectory(Html& out, const std::string& name, const Trajectory& trajectory,
                   std::string_view highlight_class, std::vector<LegendEntry> legend) {
  std::vector<Point> expected, observed, highlighted, band, upper_bounds;
  for (const auto& [index, estimate] : trajectory) {
    const double x = index;
    expected.push_back({x, estimate->expected});
    observed.push_back({x, estimate->observed});
    if (estimate->at_fault) highlighted.push_back(observed.back());
    if (IsPlottable(estimate->low) && IsPlottable(estimate->high)) {
      band.push_back({x, estimate->expected + estimate->low});
      upper_bounds.push_back({x, estimate->expected + estimate->high});
    }
  }
  band.insert(band.end(), upper_bounds.rbegin(), upper_bounds.rend());
  double low = kInfinity;
  double high = -kInfinity;
  for (const std::vector<Point>* points : {&expected, &observed, &band}) {
    for (const Point point : *points) {
      low = std::min(low, point.y);
      high = std::max(high, point.y);
    }
  }
  const std::string title = "Mean" + FormatComponentSuffix(name) + ", by element index";
  Chart chart(MakeAxis(expected.front().x, expected.back().x, 1), MakeAxis(low, high), title);
  chart.AddArea(band, "band");
  chart.AddLine(observed, kObservedLegend.css_class);
  chart.AddLine(expected, kExpectedLegend.css_class);
  for (const Point point : highlighted) chart.AddMarker(point, highlight_class);
  legend.push_back({"band", "95% confidence interval"});
  AddFigure(out, title, chart.FinishSvg(), legend,
            highlighted.empty() ? "" : "Markers show the elements that determined the verdict.");
}

}  // namespace

void AddCheckFigures(Html& out, const Findings& findings) {
  Html figures;
  if (findings.search && findings.search->plot) AddSearchFigure(figures, *findings.search->plot);
  if (findings.dependence) AddDependenceFigures(figures, *findings.dependence);
  if (findings.sketch) {
    const std::int64_t sample_size = findings.runs / std::max<std::int64_t>(findings.cases, 1);
    AddHistograms(figures, *findings.sketch, std::abs(static_cast<double>(sample_size)),
                  MakeArmLegend(findings));
    if (findings.follow_up_count == 0) AddQuantilePlot(figures, *findings.sketch);
  }
  AddDifferences(figures, findings);

  // The trajectory of the first, most significant estimate is always drawn.
  std::size_t other_count = 0;
  for (const auto& [name, trajectory] : FindTrajectories(findings.estimates)) {
    if (findings.estimates.front().component.starts_with(name + "[") ||
        ++other_count < kMaxTrajectoryCount) {
      AddTrajectory(figures, name, trajectory, GetHighlightClass(findings),
                    MakeArmLegend(findings));
    }
  }
  if (!figures.str().empty()) out << "<div class=figures>" << figures << "</div>";
}

}  // namespace metamorph::report
