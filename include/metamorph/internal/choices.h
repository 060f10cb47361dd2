#ifndef METAMORPH_INTERNAL_CHOICES_H_
#define METAMORPH_INTERNAL_CHOICES_H_

// Lets a check observe and override the random choices of the built-in sources. Search, shrinking
// and the location of a failure all work on these choices, and so need no user types.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "metamorph/rng.h"

namespace metamorph::internal {

// The set of values of one choice.
struct Dimension {
  enum class Kind : std::uint8_t { kInteger, kReal, kCategory };

  Kind kind = Kind::kReal;
  bool is_logarithmic = false;
  long double low = 0;  // Both ends are included. A category's value is its index.
  long double high = 0;
};

// A random value of a real or integer dimension, for ranges that DrawReal cannot cover.
long double DrawWide(Rng& rng, const Dimension& dimension);

struct Choice {
  std::string name;  // The path of its member, such as "ward.beds"; empty for the whole input.
  std::int64_t occurrence = 0;  // Among the choices with this name.
  Dimension dimension;
  long double value = 0;
  std::optional<long double> base = {};  // The member's value in the first argument of StructOf.
  std::vector<std::string> categories = {};  // As text, unless there are too many.
};

// What a check asks of the creation of an input.
struct ChoiceControl {
  bool tries_boundaries =
      false;             // The first generated inputs take each dimension's special values.
  bool records = false;  // The result gets the input's choices and its C++ code.
  // To vary one input: the values to use, and its draw that Assume accepted.
  std::vector<Choice> overrides = {};
  std::optional<std::int64_t> attempt = {};
};

// While it exists, it controls the choices on this thread.
class ChoiceScope {
 public:
  // With a null `control`, choices are random. `log` may be null.
  ChoiceScope(const ChoiceControl* control, std::int64_t generated_index, std::int64_t attempt,
              std::vector<Choice>* log);
  ChoiceScope(const ChoiceScope&) = delete;
  ChoiceScope& operator=(const ChoiceScope&) = delete;
  ~ChoiceScope();

  // Null if choices are random, which is all that a source tests in the common case.
  static ChoiceScope* GetActive() { return active_; }

  // Returns the value to use instead of the one that was drawn.
  long double Choose(const Dimension& dimension, long double drawn,
                     std::vector<std::string> categories = {});

 private:
  friend class ChoiceName;

  static constinit inline thread_local ChoiceScope* active_ = nullptr;

  ChoiceScope* outer_;
  const ChoiceControl* control_;
  std::int64_t boundary_index_ = -1;
  std::vector<Choice>* log_;
  std::int64_t choice_count_ = 0;
  std::string path_;
  std::optional<long double> base_;
  std::string last_path_;
  std::int64_t occurrence_ = 0;
};

// While it exists, it extends the name of the choices by a member or an index.
class ChoiceName {
 public:
  ChoiceName(std::string_view member, std::size_t index, std::optional<long double> base = {}) {
    if (scope_ != nullptr) Push(member, index, base);
  }
  ChoiceName(const ChoiceName&) = delete;
  ChoiceName& operator=(const ChoiceName&) = delete;
  ~ChoiceName() {
    if (scope_ != nullptr) scope_->path_.resize(outer_size_);
  }

 private:
  // The index is used if `member` is empty.
  void Push(std::string_view member, std::size_t index, std::optional<long double> base);

  ChoiceScope* scope_ = ChoiceScope::GetActive();
  std::size_t outer_size_ = 0;
};

// Categories have text if there are at most this many.
inline constexpr std::size_t kMaxNamedCategoryCount = 16;

}  // namespace metamorph::internal

#endif  // METAMORPH_INTERNAL_CHOICES_H_
