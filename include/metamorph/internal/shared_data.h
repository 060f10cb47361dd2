#ifndef METAMORPH_INTERNAL_SHARED_DATA_H_
#define METAMORPH_INTERNAL_SHARED_DATA_H_

// Detects a transformation that writes through a pointer, and so also modifies the source input.

#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "metamorph/internal/inputs.h"
#include "metamorph/internal/print.h"

namespace metamorph::internal {

// Whether a DeepCopy of T may refer to mutable data of the original. A class that cannot be
// decomposed may have private pointers.
template <class T, int kDepth = 6>
constexpr bool MayShareData() {
  if constexpr (HasCopyTrait<T> || OwnsFlatData<T> || SharesConstant<T> || Quantity<T> ||
                Complex<T> || Text<T> || std::is_enum_v<T> || std::is_empty_v<T> || !Copyable<T>) {
    return false;
  } else if constexpr (kDepth == 0 ||
                       GetCopyKind<T>() == CopyKind::kShared) {  // NOLINT(*-branch-clone)
    return true;
  } else if constexpr (Range<T> && (OnlyElements<T> || requires { T::RowsAtCompileTime; })) {
    return MayShareData<ElementOf<T>, kDepth - 1>();
  } else if constexpr (Optional<T>) {
    return MayShareData<typename T::value_type, kDepth - 1>();
  } else if constexpr (Tuple<T> || Struct<T>) {
    return []<class... Fields>(Types<Fields...>) {
      return (MayShareData<Fields, kDepth - 1>() || ...);
    }(FieldTypes<T>());
  } else {
    return true;
  }
}

// Appends the bytes of the data that `value` reaches through shared_ptr, or with kIsShared, of
// `value` itself too. Data that cannot be copied may hold a lock and belong to another thread.
template <bool kIsShared, int kDepth, class T>
void AppendSharedBytes([[maybe_unused]] const T& value, [[maybe_unused]] std::string& bytes) {
  if constexpr (kDepth == 0 || (!kIsShared && !MayShareData<T>())) {
    return;
  } else if constexpr (SmartPointer<T>) {
    if constexpr (requires {
                    sizeof(*value);
                    requires std::copy_constructible<typename T::element_type>;
                  }) {
      if (value) internal::AppendSharedBytes<true, kDepth - 1>(*value, bytes);
    }
  } else if constexpr (Text<T> && std::is_class_v<T>) {
    bytes.append(value);
  } else if constexpr (ConstRange<T> && OnlyElements<T>) {
    for (const auto& element : value) {
      internal::AppendSharedBytes<kIsShared || std::ranges::view<T>, kDepth - 1, ElementOf<T>>(
          element, bytes);
    }
  } else if constexpr (Optional<T>) {
    if (value) internal::AppendSharedBytes<kIsShared, kDepth - 1>(*value, bytes);
  } else if constexpr (Tuple<T> || Struct<T>) {
    VisitFields(value, [&](const auto&... fields) {
      (internal::AppendSharedBytes<kIsShared, kDepth - 1>(fields, bytes), ...);
    });
  } else if constexpr (kIsShared && std::is_floating_point_v<T>) {
    bytes += FormatRoundTrip(value);  // A long double has padding bytes.
  } else if constexpr (kIsShared) {
    bytes.append(reinterpret_cast<const char*>(std::addressof(value)), sizeof(T));
  }
}

// The contiguous views of mutable flat data in a value, such as a std::span<double>.
template <class T>
concept MutableView =
    std::ranges::view<T> && std::ranges::contiguous_range<T> && std::ranges::sized_range<T> &&
    std::ranges::output_range<T, ElementOf<T>> && std::is_trivially_copyable_v<ElementOf<T>>;

// Restores the data behind an input's views when it is destroyed. A subject may change its input,
// and a view cannot be given a copy.
class ViewGuard {
 public:
  template <class T>
  explicit ViewGuard(const T& input) {
    AddViews(input);
  }
  ViewGuard(const ViewGuard&) = delete;
  ViewGuard& operator=(const ViewGuard&) = delete;
  ~ViewGuard();

 private:
  template <class T>
  void AddViews([[maybe_unused]] const T& value) {
    if constexpr (MutableView<T>) {
      T view = value;
      SaveBytes(std::ranges::data(view), std::ranges::size(view) * sizeof(ElementOf<T>));
    } else if constexpr (Tuple<T> || Struct<T>) {
      VisitFields(value, [this](const auto&... fields) { (this->AddViews(fields), ...); });
    }
  }
  void SaveBytes(void* data, std::size_t size);

  std::vector<std::pair<void*, std::string>> saved_;
};

// All that can be observed of a value's shared data.
template <class T>
std::string GetFingerprint(const T& value) {
  std::string bytes = internal::Print(value);
  internal::AppendSharedBytes<false, 8>(value, bytes);
  return bytes;
}

}  // namespace metamorph::internal

#endif  // METAMORPH_INTERNAL_SHARED_DATA_H_
