#ifndef METAMORPH_STUDY_RESULT_H_
#define METAMORPH_STUDY_RESULT_H_

// What a study found, as plain data.

#include <cstdint>
#include <iosfwd>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "metamorph/internal/require_cxx20.h"

namespace metamorph {

// `count` of `total`, with a 95% interval for the rate on inputs like these. It is Clopper and
// Pearson's. The follow-ups of one input tend to fail together, so under a sweep it is taken at the
// effective sample size (Korn and Graubard, 1998).
struct Rate {
  std::int64_t count = 0;
  std::int64_t total = 0;
  double value = 0;
  double low = 0;
  double high = 1;

  bool operator==(const Rate&) const = default;
};

// Jaccard distances between the top k of source and follow-up: 0 if alike, 1 if disjoint.
// Quartiles interpolate, as R's and NumPy's do by default.
struct Distances {
  double mean = 0;
  double lower_quartile = 0;
  double median = 0;
  double upper_quartile = 0;

  bool operator==(const Distances&) const = default;
};

struct StrengthRate {
  std::string strength;
  Rate violations;

  bool operator==(const StrengthRate&) const = default;
};

// One subject under one relation.
struct RelationFindings {
  std::string name;
  Rate violations;                             // Of all follow-ups.
  std::vector<std::int64_t> violating_inputs;  // Ascending, each once.
  std::vector<StrengthRate> strengths;         // Empty unless the transformation is a sweep.
  std::optional<Rate> accuracy;                // Of the follow-up outputs, with Truth.
  std::optional<Distances> jaccard;            // With TopK.

  bool operator==(const RelationFindings&) const = default;
};

// Wilcoxon's signed-rank test, two-sided. For accuracy, the ranks of zero differences are split
// between the signs, as is usual for classifiers (Demsar, 2006). For violations they are dropped:
// most inputs violate nothing, and would dominate the ranks.
struct PairComparison {
  std::string first;
  std::string second;
  double difference = 0;  // The mean over inputs of second - first.
  double statistic = 0;   // The smaller rank sum.
  double p_value = 1;
  double holm_p_value = 1;  // Corrected for all pairs of the comparison.

  bool operator==(const PairComparison&) const = default;
};

// Friedman's test with the inputs as blocks, and the pairs to look at if it finds a difference.
// If the treatments are equal on every input, the statistic is 0 and the p-value 1.
struct Comparison {
  double statistic = 0;
  double p_value = 1;
  std::vector<PairComparison> pairs;

  // The pair of these two names, in either order. Throws std::out_of_range if there is none.
  const PairComparison& pair(std::string_view first, std::string_view second) const;

  bool operator==(const Comparison&) const = default;
};

struct SubjectFindings {
  std::string name;
  std::vector<RelationFindings> relations;
  Rate violations;               // Under all relations together.
  std::optional<Rate> accuracy;  // Of the source outputs, with Truth.
  // With Truth: does a relation change the accuracy? Each is paired with "source".
  std::optional<Comparison> accuracy_comparison;
  // With several relations: is one violated more often than another?
  std::optional<Comparison> relation_comparison;

  // Throws std::out_of_range, and lists the names, if there is no such relation.
  const RelationFindings& relation(std::string_view relation_name) const;
  // The relation with the highest violation rate; the first of them if several share it.
  const RelationFindings& weakest() const;

  bool operator==(const SubjectFindings&) const = default;
};

// Subjects and relations are in the order in which they were added. Comparisons need two inputs.
struct StudyResult {
  std::int64_t inputs = 0;
  std::uint64_t seed = 0;
  int top_k = 0;  // 0 without TopK.
  std::vector<SubjectFindings> subjects;
  // With several subjects: does one violate the relations more often than another?
  std::optional<Comparison> subject_comparison;

  // Throws std::out_of_range, and lists the names, if there is no such subject.
  const SubjectFindings& subject(std::string_view name) const;
  // A table for each subject, then the comparisons.
  std::string report() const;

  bool operator==(const StudyResult&) const = default;
};

std::ostream& operator<<(std::ostream& out, const Rate& rate);
std::ostream& operator<<(std::ostream& out, const StudyResult& result);

}  // namespace metamorph

#endif  // METAMORPH_STUDY_RESULT_H_
