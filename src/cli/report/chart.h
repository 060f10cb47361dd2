#ifndef METAMORPH_SRC_CLI_REPORT_CHART_H_
#define METAMORPH_SRC_CLI_REPORT_CHART_H_

// Inline SVG. Each shape has a CSS class, from which page.css derives its colour.

#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cli/report/html.h"

namespace metamorph::report {

struct Point {
  double x = 0;
  double y = 0;
};

struct Tick {
  double value = 0;
  std::string label;
};

struct Axis {
  double low = 0;
  double high = 1;
  std::vector<Tick> ticks;
};

// Places ticks at multiples of 1, 2 or 5 times a power of ten, at least `min_step` apart. `low` may
// equal `high`.
Axis MakeAxis(double low, double high, double min_step = 0);

// From 0 to 1, with ticks labelled in percent.
Axis MakeProportionAxis();

// Maps the axis's range to [0, 1], and clamps values outside it.
double NormalizeValue(const Axis& axis, double value);

// False for NaN, and for magnitudes whose differences could overflow.
bool IsPlottable(double value);

class Chart {
 public:
  Chart(Axis x_axis, Axis y_axis, std::string_view description);

  void AddLine(std::span<const Point> points, std::string_view css_class);
  void AddArea(std::span<const Point> outline, std::string_view css_class);
  void AddMarker(Point point, std::string_view css_class);
  Html FinishSvg();

 private:
  Point ConvertToPixels(Point point) const;
  void AppendPoints(std::span<const Point> points);

  Axis x_axis_;
  Axis y_axis_;
  double left_margin_ = 0;
  Html svg_;
};

// Part of a horizontal bar, in fractions of the bar's width. With `begin == end` it is a marker.
struct Segment {
  double begin = 0;
  double end = 0;
  std::string_view css_class;
};

// A label and a value above a horizontal bar. The text is HTML, so that it wraps.
void AddBarRow(Html& out, std::string_view label, std::string_view value,
               std::initializer_list<Segment> segments, std::string_view css_class = "");

// The numeric axis of the bars above it.
void AddBarAxis(Html& out, const Axis& axis);

struct LegendEntry {
  std::string_view css_class;
  std::string_view label;
};

inline constexpr LegendEntry kExpectedLegend = {"expected", "expected from the source"};
inline constexpr LegendEntry kObservedLegend = {"observed", "observed in the follow-up"};

void AddFigure(Html& out, std::string_view title, const Html& content,
               const std::vector<LegendEntry>& legend, std::string_view note = "");

}  // namespace metamorph::report

#endif  // METAMORPH_SRC_CLI_REPORT_CHART_H_
