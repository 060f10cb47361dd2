// The effect size of a violation against the one or two members of the input that determine it.

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include "cli/report/chart.h"
#include "cli/report/sections.h"
#include "format/text.h"

namespace metamorph::report {
namespace {

// On a logarithmic axis, a coordinate is the value's logarithm.
std::vector<double> GetCoordinates(const SearchAxis& axis) {
  std::vector<double> coordinates = axis.values;
  for (double& value : coordinates) {
    if (axis.is_logarithmic) value = std::log10(value);
  }
  return coordinates;
}

Axis MakeSearchAxis(const std::vector<double>& coordinates, bool is_logarithmic) {
  const auto [low, high] = std::ranges::minmax(coordinates);
  const double margin = (high - low) / 25;
  Axis axis = MakeAxis(low - margin, high + margin, is_logarithmic ? 1 : 0);
  for (Tick& tick : axis.ticks) {
    if (is_logarithmic) tick.label = internal::FormatSignificant(std::pow(10, tick.value), 1);
  }
  return axis;
}

}  // namespace

void AddSearchFigure(Html& out, const SearchPlot& plot) {
  const std::vector<double>& effects = plot.effect_sizes;
  const std::vector<double> x = GetCoordinates(plot.x);
  const std::vector<double> y = plot.y ? GetCoordinates(*plot.y) : effects;
  const auto is_valid = [&](const std::vector<double>& values) {
    return !values.empty() && values.size() == effects.size() &&
           std::ranges::all_of(values, IsPlottable);
  };
  if (!is_valid(x) || !is_valid(y) || !is_valid(effects)) return;

  const std::string title =
      plot.y ? "Effect size by " + plot.x.name + " (x) and " + plot.y->name + " (y)"
             : "Effect size in standard deviations (y) against " + plot.x.name + " (x)";
  Chart chart(MakeSearchAxis(x, plot.x.is_logarithmic),
              MakeSearchAxis(y, plot.y && plot.y->is_logarithmic), title);
  const double threshold = std::ranges::max(effects) / 2;
  std::vector<Point> points;
  for (std::size_t i = 0; i < effects.size(); ++i) {
    points.push_back({x[i], y[i]});
    chart.AddMarker(points.back(), plot.y && effects[i] < threshold ? "expected" : "observed");
  }
  constexpr std::string_view kNote = "The other members keep their values from the failing input.";
  if (!plot.y) {
    chart.AddLine(points, "observed");
    return AddFigure(out, title, chart.FinishSvg(), {}, kNote);
  }
  const std::string limit = internal::FormatSignificant(threshold, 2) + " standard deviations";
  const std::string below = "under " + limit;
  const std::string above = "at least " + limit;
  AddFigure(out, title, chart.FinishSvg(), {{"expected", below}, {"observed", above}}, kNote);
}

}  // namespace metamorph::report
