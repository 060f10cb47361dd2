#ifndef METAMORPH_SAMPLES_07_SIMPSON_SIMPSON_H_
#define METAMORPH_SAMPLES_07_SIMPSON_SIMPSON_H_

#include <functional>

namespace simpson {

// The integral of f by the composite Simpson rule. A panel is two steps, under one parabola.
// Throws std::invalid_argument unless there is at least one panel.
double Integrate(const std::function<double(double)>& f, double from, double to, int panel_count);

}  // namespace simpson

#endif  // METAMORPH_SAMPLES_07_SIMPSON_SIMPSON_H_
