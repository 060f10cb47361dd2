#ifndef METAMORPH_SRC_CHECK_DISCOVERY_OUTPUT_PARTS_H_
#define METAMORPH_SRC_CHECK_DISCOVERY_OUTPUT_PARTS_H_

// Divides an output into the parts that relations are about: its members, and the columns of its
// tables.

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "metamorph/discovery/subject.h"
#include "metamorph/internal/run_result.h"

namespace metamorph::internal {

// One Of(...) or OfColumn(...).
struct PartSelector {
  enum class Kind { kMember, kElement, kMemberColumn, kIndexColumn };

  bool operator==(const PartSelector&) const = default;

  Kind kind;
  std::size_t index;
  std::string class_name = {};
  std::string member_name = {};
};

struct OutputPart {
  enum class Status { kUsable, kOpaque, kConstant, kNearlyConstant, kNotFinite };

  bool IsUsable() const { return status == Status::kUsable; }

  // Whether a lambda can take it as a double.
  bool IsPlainNumber() const { return is_number && !has_durations; }

  std::vector<PartSelector> path;
  bool is_number = false;
  bool has_durations = false;
  bool has_labels = false;
  bool has_structs = false;

  // The rest is measured.
  Status status = Status::kUsable;
  std::string failing_input = {};  // With kNotFinite.
  double epsilon = 0;              // Of its least precise number.
  bool is_random = false;
  bool has_fixed_shape = true;
};

class OutputSplitter {
 public:
  // `samples` show how many columns each table has.
  OutputSplitter(const OutputNode& root, std::span<const Output> samples);

  const std::vector<OutputPart>& parts() const { return parts_; }

  // Appends part i of `output` to the first arm of `parts[i]`. A missing cell of a table is NaN.
  void Split(const Output& output, std::span<ClaimOutputs> parts) const;

 private:
  // In depth-first order.
  struct Instruction {
    enum class Kind { kEnterGroup, kCopy, kCopyColumns };

    Kind kind;
    std::size_t part_count = 0;
  };

  // `cell_indices` has the position of `node` in each sample.
  void AddNode(const OutputNode& node, const std::vector<PartSelector>& path,
               std::span<const Output> samples, std::vector<std::size_t> cell_indices);
  void AddPart(const OutputNode& node, std::vector<PartSelector> path);

  std::vector<Instruction> instructions_;
  std::vector<OutputPart> parts_;
};

}  // namespace metamorph::internal

#endif  // METAMORPH_SRC_CHECK_DISCOVERY_OUTPUT_PARTS_H_
