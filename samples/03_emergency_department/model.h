#ifndef METAMORPH_SAMPLES_03_EMERGENCY_DEPARTMENT_MODEL_H_
#define METAMORPH_SAMPLES_03_EMERGENCY_DEPARTMENT_MODEL_H_

#include <iosfwd>
#include <string>
#include <vector>

#include "arrivals.h"
#include "timing.h"

namespace ed {

// A node of the process that every patient goes through. Build it with the functions below.
struct Step {
  enum class Kind { kWork, kSequence, kParallel, kChoice };

  Kind kind = Kind::kWork;
  std::string name = {};
  std::string required_resource =
      {};  // The step waits for one unit of this, and holds it to its end.
  Duration time = {};
  std::vector<Step> children = {};
  std::vector<double> weights = {};  // Of the children, for kChoice.

  bool operator==(const Step&) const = default;
};

Step MakeWorkStep(std::string name, Duration time, std::string required_resource = "");
Step MakeSequenceStep(std::vector<Step> children);
Step MakeParallelStep(std::vector<Step> children);  // Ends with its last child.
Step MakeChoiceStep(std::vector<Step> children, std::vector<double> weights);
// Holds a unit throughout `step`. Nest it for work that needs several resources at once.
Step HoldResource(std::string resource, Step step);

struct Resource {
  std::string name;
  int units = 1;

  bool operator==(const Resource&) const = default;
};

struct Model {
  std::vector<Resource> resources;
  Step process;
  Arrivals arrivals;

  bool operator==(const Model&) const = default;
};

inline constexpr int kMaxPatientCount = 10'000'000;
inline constexpr double kMaxMinutes = 1e12;  // So that no sum of times can overflow.

// Throws std::invalid_argument, naming the cause, unless the model can be run.
void ValidateModel(const Model& model);

std::ostream& operator<<(std::ostream& out, const Step& step);
std::ostream& operator<<(std::ostream& out, const Model& model);

}  // namespace ed

#endif  // METAMORPH_SAMPLES_03_EMERGENCY_DEPARTMENT_MODEL_H_
