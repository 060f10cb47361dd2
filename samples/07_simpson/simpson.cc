#include "simpson.h"

#include <stdexcept>
#include <vector>

namespace simpson {

// Indices are checked, as in MATLAB, so that a mutant's bad index throws instead of being
// undefined.
double Integrate(const std::function<double(double)>& f, double from, double to, int panel_count) {
  if (panel_count < 1) throw std::invalid_argument("panel_count must be at least 1");
  const std::size_t step_count = 2 * static_cast<std::size_t>(panel_count);
  const double step = (to - from) / static_cast<double>(step_count);
  std::vector<double> y(step_count + 1);
  for (std::size_t i = 0; i <= step_count; ++i) y.at(i) = f(from + static_cast<double>(i) * step);

  double sum = y.at(0) + y.at(step_count);
  for (std::size_t i = 1; i < step_count; i += 2) sum += 4 * y.at(i);
  for (std::size_t i = 2; i < step_count; i += 2) sum += 2 * y.at(i);
  return step / 3 * sum;
}

}  // namespace simpson
