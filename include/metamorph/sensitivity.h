#ifndef METAMORPH_SENSITIVITY_H_
#define METAMORPH_SENSITIVITY_H_

#include <concepts>
#include <cstdlib>
#include <fstream>
#include <locale>
#include <mutex>
#include <ranges>
#include <sstream>
#include <string_view>

#include "metamorph/internal/require_cxx20.h"

namespace metamorph {
namespace internal {

template <typename T>
struct IsRecordable : std::is_arithmetic<T> {};
template <std::ranges::input_range T>
struct IsRecordable<T> : IsRecordable<std::ranges::range_value_t<T>> {};

template <typename T>
void WriteRecordedValues(std::ostream& line, const T& value) {
  if constexpr (std::ranges::input_range<const T>) {
    for (const auto& element : value) WriteRecordedValues(line, element);
  } else {
    line << static_cast<double>(value) << ' ';
  }
}

inline std::mutex recording_mutex;

}  // namespace internal

// A number, or a range of numbers or of such ranges. For an Eigen matrix, pass m.reshaped().
template <typename T>
concept Recordable = internal::IsRecordable<T>::value;

// Records a result of the running test, so that `metamorph mutate` can measure how far each mutant
// moves it. Does nothing in an ordinary run.
//
//   TEST(Simpson, OnePanel) { mt::RecordOutput("integral", Simpson(Sine, 0, pi, 1)); }
template <Recordable T>
void RecordOutput(std::string_view name, const T& value) {
  static const char* const events_path = std::getenv("METAMORPH_MUTATION_EVENTS");
  if (events_path == nullptr) return;
  std::ostringstream line;
  line.imbue(std::locale::classic());
  line << "output " << std::hexfloat;
  for (const char character : name)
    line << (character == '\t' || character == '\n' ? ' ' : character);
  line << '\t';
  internal::WriteRecordedValues(line, value);
  line << '\n';
  const std::lock_guard lock(internal::recording_mutex);
  std::ofstream(events_path, std::ios::app) << line.str();
}

}  // namespace metamorph

#endif  // METAMORPH_SENSITIVITY_H_
