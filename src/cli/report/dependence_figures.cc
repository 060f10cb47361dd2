// The figures of a dependence between components: a scatter plot, or correlation by lag.

#include <algorithm>

#include "cli/report/chart.h"
#include "cli/report/sections.h"

namespace metamorph::report {
namespace {

std::vector<Point> ZipPlottablePoints(const std::vector<double>& x, const std::vector<double>& y) {
  std::vector<Point> points;
  for (std::size_t i = 0; i < std::min(x.size(), y.size()); ++i) {
    if (IsPlottable(x[i]) && IsPlottable(y[i])) points.push_back({x[i], y[i]});
  }
  return points;
}

// Element i of `correlations` has lag i + 1.
std::vector<Point> MakeLagPoints(const std::vector<double>& correlations) {
  std::vector<Point> points;
  for (std::size_t i = 0; i < correlations.size(); ++i) {
    if (IsPlottable(correlations[i])) {
      points.push_back({static_cast<double>(i + 1), correlations[i]});
    }
  }
  return points;
}

// Covers both sets of points, at least one of which is not empty.
Axis MakeCommonAxis(std::vector<Point> points, const std::vector<Point>& other_points,
                    double Point::* coordinate, double min_step = 0) {
  points.insert(points.end(), other_points.begin(), other_points.end());
  const auto [low, high] = std::ranges::minmax(points, {}, coordinate);
  // The margin keeps markers and peaks off the axes.
  const double margin = (high.*coordinate - low.*coordinate) / 50;
  return MakeAxis(low.*coordinate - margin, high.*coordinate + margin, min_step);
}

void AddScatterPlot(Html& out, const DependencePlot& plot) {
  const std::vector<Point> expected = ZipPlottablePoints(plot.expected_x, plot.expected_y);
  const std::vector<Point> observed = ZipPlottablePoints(plot.observed_x, plot.observed_y);
  if (expected.empty() && observed.empty()) return;
  const std::string title = plot.y_component + " (y) against " + plot.x_component + " (x)";
  Chart chart(MakeCommonAxis(expected, observed, &Point::x),
              MakeCommonAxis(expected, observed, &Point::y), title);
  for (const Point point : expected) chart.AddMarker(point, "expected sample");
  for (const Point point : observed) chart.AddMarker(point, "observed sample");
  AddFigure(out, title, chart.FinishSvg(), {kExpectedLegend, kObservedLegend},
            "Each point is one run.");
}

void AddCorrelogram(Html& out, const DependencePlot& plot) {
  const std::vector<Point> expected = MakeLagPoints(plot.expected_by_lag);
  const std::vector<Point> observed = MakeLagPoints(plot.observed_by_lag);
  if (expected.empty() && observed.empty()) return;
  constexpr std::string_view kTitle = "Rank correlation of elements, by lag";
  Chart chart(MakeCommonAxis(expected, observed, &Point::x, 1),
              MakeCommonAxis(expected, observed, &Point::y), kTitle);
  chart.AddLine(observed, kObservedLegend.css_class);
  chart.AddLine(expected, kExpectedLegend.css_class);
  AddFigure(out, kTitle, chart.FinishSvg(), {kExpectedLegend, kObservedLegend},
            "The lag is the difference of two elements' indices.");
}

}  // namespace

void AddDependenceFigures(Html& out, const DependencePlot& plot) {
  AddScatterPlot(out, plot);
  AddCorrelogram(out, plot);
}

}  // namespace metamorph::report
