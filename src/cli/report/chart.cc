#include "cli/report/chart.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "format/text.h"

namespace metamorph::report {
namespace {

// In SVG pixels.
constexpr double kChartWidth = 400;
constexpr double kChartHeight = 200;
constexpr double kPlotTop = 8;
constexpr double kPlotRight = kChartWidth - 18;
constexpr double kPlotBottom = kChartHeight - 22;
constexpr double kDigitWidth = 8;
constexpr double kMinBarWidth = 260;  // On a 320-pixel screen.

constexpr int kMaxTickIntervalCount = 6;

double ClampFraction(double value) { return std::isnan(value) ? 0 : std::clamp(value, 0.0, 1.0); }

double GetMaxLabelWidth(const Axis& axis) {
  std::size_t length = 0;
  for (const Tick& tick : axis.ticks) length = std::max(length, tick.label.size());
  return kDigitWidth * static_cast<double>(length);
}

}  // namespace

bool IsPlottable(double value) { return std::abs(value) < 1e300; }

double NormalizeValue(const Axis& axis, double value) {
  return ClampFraction((value - axis.low) / (axis.high - axis.low));
}

Axis MakeAxis(double low, double high, double min_step) {
  const double magnitude = std::max(std::abs(low), std::abs(high));
  if (high - low <= 1e-14 * magnitude + 1e-300) {
    const double margin = magnitude > 1e-300 ? magnitude / 10 : 1;
    low -= margin;
    high += margin;
  }
  const double unrounded_step = std::max((high - low) / kMaxTickIntervalCount, min_step);
  const double decade = std::pow(10.0, std::floor(std::log10(unrounded_step)));
  const double mantissa = unrounded_step / decade;
  const double step = decade * (mantissa <= 1 ? 1 : mantissa <= 2 ? 2 : mantissa <= 5 ? 5 : 10);

  Axis axis{low, high, {}};
  const double first_multiple = std::ceil(low / step);
  for (int i = 0; i <= kMaxTickIntervalCount; ++i) {
    const double value = (first_multiple + i) * step;
    if (value > high) break;
    axis.ticks.push_back({value, internal::FormatToResolution(value, step)});
  }
  return axis;
}

Axis MakeProportionAxis() {
  return {0, 1, {{0, "0%"}, {0.25, "25%"}, {0.5, "50%"}, {0.75, "75%"}, {1, "100%"}}};
}

Chart::Chart(Axis x_axis, Axis y_axis, std::string_view description)
    : x_axis_(std::move(x_axis)),
      y_axis_(std::move(y_axis)),
      left_margin_(std::max(18.0, GetMaxLabelWidth(y_axis_) + 8)) {
  svg_ << "<svg class=chart role=img viewBox=\"0 0 " << kChartWidth << " " << kChartHeight
       << "\" aria-label=\"" << description << "\">";
  for (const Tick& tick : y_axis_.ticks) {
    const double y = ConvertToPixels({0, tick.value}).y;
    svg_ << "<path class=grid d=\"M" << left_margin_ << " " << y << "H" << kPlotRight << "\"/>"
         << "<text text-anchor=end x=" << left_margin_ - 6 << " y=" << y + 4 << ">" << tick.label
         << "</text>";
  }
  svg_ << "<path class=axis d=\"M" << left_margin_ << " " << kPlotBottom << "H" << kPlotRight
       << "\"/>";
  const double half_label_width = GetMaxLabelWidth(x_axis_) / 2;
  double previous_label_end = 0;
  for (const Tick& tick : x_axis_.ticks) {
    const double x = ConvertToPixels({tick.value, 0}).x;
    svg_ << "<path class=axis d=\"M" << x << " " << kPlotBottom << "v4\"/>";
    if (x - half_label_width < previous_label_end || x + half_label_width > kChartWidth) continue;
    svg_ << "<text text-anchor=middle x=" << x << " y=" << kPlotBottom + 17 << ">" << tick.label
         << "</text>";
    previous_label_end = x + half_label_width + kDigitWidth;
  }
}

Point Chart::ConvertToPixels(Point point) const {
  return {left_margin_ + NormalizeValue(x_axis_, point.x) * (kPlotRight - left_margin_),
          kPlotBottom - NormalizeValue(y_axis_, point.y) * (kPlotBottom - kPlotTop)};
}

void Chart::AppendPoints(std::span<const Point> points) {
  svg_ << " points=\"";
  for (const Point point : points) {
    const auto [x, y] = ConvertToPixels(point);
    svg_ << x << "," << y << " ";
  }
  svg_ << "\"/>";
}

void Chart::AddLine(std::span<const Point> points, std::string_view css_class) {
  svg_ << "<polyline class=" << css_class;
  AppendPoints(points);
}

void Chart::AddArea(std::span<const Point> outline, std::string_view css_class) {
  svg_ << "<polygon class=" << css_class;
  AppendPoints(outline);
}

void Chart::AddMarker(Point point, std::string_view css_class) {
  const auto [x, y] = ConvertToPixels(point);
  svg_ << "<circle r=2.5 cx=" << x << " cy=" << y << " class=\"" << css_class << "\"/>";
}

Html Chart::FinishSvg() { return std::move(svg_ << "</svg>"); }

void AddBarRow(Html& out, std::string_view label, std::string_view value,
               std::initializer_list<Segment> segments, std::string_view css_class) {
  out << "<div class=\"row " << css_class << "\"><span>" << label << "</span><span>" << value
      << "</span><svg aria-hidden=true>";
  for (const Segment& segment : segments) {
    out << "<line x1=" << 100 * ClampFraction(segment.begin)
        << "% x2=" << 100 * ClampFraction(segment.end) << "% y1=50% y2=50% class=\""
        << segment.css_class << "\"/>";
  }
  out << "</svg></div>";
}

void AddBarAxis(Html& out, const Axis& axis) {
  out << "<svg class=bar-axis>";
  double previous_label_end = -kDigitWidth;
  for (const Tick& tick : axis.ticks) {
    const double fraction = NormalizeValue(axis, tick.value);
    out << "<line class=axis x1=" << 100 * fraction << "% x2=" << 100 * fraction << "% y2=4 />";
    // A label that would extend past an end of the bar is aligned inwards.
    const double width = kDigitWidth * static_cast<double>(tick.label.size());
    double begin = fraction * kMinBarWidth - width / 2;
    std::string_view anchor = "middle";
    if (begin < 0) {
      anchor = "start";
      begin += width / 2;
    } else if (begin + width > kMinBarWidth) {
      anchor = "end";
      begin -= width / 2;
    }
    if (begin < previous_label_end) continue;
    out << "<text text-anchor=" << anchor << " x=" << 100 * fraction << "% y=15>" << tick.label
        << "</text>";
    previous_label_end = begin + width;
  }
  out << "</svg>";
}

void AddFigure(Html& out, std::string_view title, const Html& content,
               const std::vector<LegendEntry>& legend, std::string_view note) {
  out << "<figure><figcaption>" << title << "</figcaption>" << content << "<p class=legend>";
  for (const auto& [css_class, label] : legend) {
    out << "<span><i class=" << css_class << "></i>" << label << "</span> ";
  }
  out << "<small>" << note << "</small></p></figure>";
}

}  // namespace metamorph::report
