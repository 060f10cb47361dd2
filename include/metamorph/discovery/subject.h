#ifndef METAMORPH_DISCOVERY_SUBJECT_H_
#define METAMORPH_DISCOVERY_SUBJECT_H_

// The interface between the typed shell of a discovery and its compiled core. Internal.

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "metamorph/discovery/result.h"
#include "metamorph/internal/experiment.h"
#include "metamorph/internal/plan.h"
#include "metamorph/internal/run_result.h"
#include "metamorph/internal/run_tracker.h"
#include "metamorph/rng.h"

namespace metamorph::internal {

using ErasedInput = std::shared_ptr<void>;

enum class EditOperation {
  kMultiply,
  kAdd,
  kReciprocal,
  kSquare,
  kPermute,
  kReverse,
  kDuplicate,
  kAppend,
  kSwap,
  kAssign,
  kCustom,  // A transformation from TryTransformation.
};

// A data member, as source code names it.
struct QualifiedMember {
  std::string class_name;
  std::string name;  // Empty if it cannot be derived from the types.
};

// A member that StructOf varies, or else the whole input.
struct InputMember {
  enum class NumberKind { kNone, kInteger, kReal };

  std::vector<QualifiedMember> path;
  std::size_t offset = 0;  // In bytes, from the start of the input.
  std::string type_name;

  // These three describe the member, or the elements of a sequence.
  NumberKind number_kind = NumberKind::kNone;
  std::string number_type_name;
  bool is_duration = false;

  bool is_sequence = false;
  bool is_resizable = false;

  void (*read_numbers)(const void* field, std::vector<double>& numbers) = nullptr;
  // `other_field` is the second operand of kSwap and kAssign.
  void (*edit)(void* field, EditOperation operation, double operand, void* other_field,
               Rng& rng) = nullptr;
  std::string (*print_code)(const void* field) = nullptr;
};

// The structure of an output type.
struct OutputNode {
  enum class Kind {
    kNumber,
    kStruct,
    kTuple,   // Also a short std::array.
    kRange,   // Its one child describes the elements.
    kOther,   // It can be compared as a whole only.
    kOpaque,  // It cannot be compared, and is flattened as an empty list.
  };

  Kind kind = Kind::kOpaque;
  std::string member_name;
  std::string type_name;  // Of a struct.
  bool has_durations = false;
  bool has_labels = false;
  bool has_structs = false;
  bool is_indexed = false;  // Whether OfColumn can index it as a row.
  std::vector<OutputNode> children;
};

// A subject and its source. The methods are thread-safe if the user's functions are.
class DiscoverySubject {
 public:
  // Null if Assume rejects every attempt.
  virtual ErasedInput CreateInput(const InputSeeds& seeds, RunResult& result) const = 0;
  virtual ErasedInput CopyInput(const void* input) const = 0;
  virtual bool AreEqual(const void* input, const void* other) const = 0;
  virtual void Run(const void* input, std::uint64_t seed, Output& output,
                   bool* used_generator) const = 0;

  struct CustomTransformation {
    std::string name;
    std::size_t argument_index;  // Among the macro's arguments.
    const void* option;
    void (*apply)(const void* option, void* input, Rng& rng);
  };

  std::string input_type_name;
  InputPrinter print_input = nullptr;
  std::vector<InputMember> members;
  OutputNode output;
  std::vector<CustomTransformation> custom_transformations;
  // For each of the plan's options, its index among the macro's arguments.
  std::vector<std::size_t> option_argument_indices;

 protected:
  ~DiscoverySubject() = default;
};

// `arguments` is the text of the macro's arguments. Throws DiscoveryError.
Discovery RunDiscoveryInTest(const Plan& plan, const DiscoverySubject& subject,
                             const char* arguments);

}  // namespace metamorph::internal

#endif  // METAMORPH_DISCOVERY_SUBJECT_H_
