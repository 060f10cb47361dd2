#ifndef METAMORPH_STUDY_DESIGN_H_
#define METAMORPH_STUDY_DESIGN_H_

// The interface between a study's typed shell and its compiled part.

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "metamorph/internal/experiment.h"
#include "metamorph/study/result.h"

namespace metamorph::internal {

struct RelationDesign {
  std::size_t GetFollowUpCount() const { return is_sweep ? strengths.size() : 1; }

  std::string name;
  std::vector<std::string> strengths;  // Empty unless it is a sweep.
  bool is_sweep = false;
  bool needs_output = false;  // If not, all subjects share each follow-up input.
  std::shared_ptr<const Plan> plan;
};

// A study as plain data.
struct StudyDesign {
  std::vector<std::string> subjects;
  std::vector<RelationDesign> relations;
  bool has_ground_truth = false;
  std::optional<int> top_k;
};

// Identifies one follow-up run of an input.
struct FollowUpIndex {
  std::size_t subject = 0;
  std::size_t relation = 0;
  std::size_t strength = 0;
};

// One input, its source outputs and its latest follow-up. Every method may throw.
class StudyCase {
 public:
  virtual ~StudyCase() = default;

  // Call it for each subject, in order.
  virtual void RunSource(std::size_t subject_index, RunResult& result) = 0;
  virtual void MakeFollowUp(const FollowUpIndex& index, RunResult& result) = 0;
  // Runs a subject on the source input again, and records the output for the relation's claims.
  virtual void RepeatSource(const FollowUpIndex& index, RunResult& result) = 0;
  virtual void RunFollowUp(const FollowUpIndex& index, RunResult& result) = 0;
  virtual std::string FormatSourceInput(const Plan& plan) const = 0;
};

class StudyExperiment {
 public:
  // Null if Assume leaves no input.
  virtual std::unique_ptr<StudyCase> MakeCase(const InputSeeds& seeds, RunResult& result) const = 0;

 protected:
  ~StudyExperiment() = default;
};

// Runs a study with the current test's seed. `plan` holds the source's size and the options.
StudyResult RunStudyInTest(const Plan& plan, const StudyDesign& design,
                           const StudyExperiment& experiment);

}  // namespace metamorph::internal

#endif  // METAMORPH_STUDY_DESIGN_H_
