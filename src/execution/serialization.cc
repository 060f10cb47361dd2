#include "execution/serialization.h"

#include <concepts>
#include <cstring>
#include <stdexcept>
#include <type_traits>
#include <variant>

namespace metamorph::internal {
namespace {

// The one list of fields, for both directions. `T` is const when encoding.
template <class Archive, class T>
void Transfer(Archive& archive, T& value) {
  using Type = std::remove_const_t<T>;
  const auto transfer_all = [&archive](auto&... fields) { (Transfer(archive, fields), ...); };
  if constexpr (std::is_trivially_copyable_v<Type>) {
    archive.TransferBytes(&value, sizeof(value));
  } else if constexpr (std::same_as<Type, RunResult>) {
    transfer_all(value.claims, value.rejected_input_count, value.input_accepted, value.changed_arms,
                 value.arm_index, value.input_hash, value.source_modified, value.arms_that_drew,
                 value.may_violate, value.stage, value.error, value.source_input,
                 value.follow_up_inputs, value.shrink_step_count, value.choices, value.source_code,
                 value.children, value.is_correct, value.top_k_distance);
  } else if constexpr (std::same_as<Type, ClaimOutputs>) {
    transfer_all(value.arms, value.unmapped, value.terms, value.magnitudes, value.probabilities,
                 value.has_typed_mismatch, value.source_text, value.follow_up_text);
  } else if constexpr (std::same_as<Type, Choice>) {
    transfer_all(value.name, value.occurrence, value.dimension, value.value, value.base,
                 value.categories);
  } else if constexpr (std::same_as<Type, Output>) {
    transfer_all(value.cells, value.labels, value.long_doubles);
  } else if constexpr (std::same_as<Type, CheckError>) {
    transfer_all(value.code, value.values, value.stage, value.arm_index);
  } else if constexpr (std::same_as<Type, ErrorValue>) {
    std::size_t index = value.index();
    Transfer(archive, index);
    if constexpr (!std::is_const_v<T>) {
      const ErrorValue alternatives[] = {std::int64_t{0}, 0.0, std::string()};
      value = alternatives[index];
    }
    std::visit(transfer_all, value);
  } else {
    std::size_t size = value.size();
    Transfer(archive, size);
    if constexpr (!std::is_const_v<T>) value.resize(size);
    if constexpr (std::is_trivially_copyable_v<typename Type::value_type>) {
      if (size > 0) archive.TransferBytes(value.data(), size * sizeof(value[0]));
    } else {
      for (auto& element : value) Transfer(archive, element);
    }
  }
}

struct ByteWriter {
  void TransferBytes(const void* data, std::size_t size) {
    bytes.append(static_cast<const char*>(data), size);
  }
  std::string& bytes;
};

struct ByteReader {
  void TransferBytes(void* data, std::size_t size) {
    if (bytes.size() < size) throw std::out_of_range("an encoded run result is truncated");
    std::memcpy(data, bytes.data(), size);
    bytes.remove_prefix(size);
  }
  std::string_view& bytes;
};

}  // namespace

void EncodeRunResult(const RunResult& result, std::string& bytes) {
  ByteWriter writer{bytes};
  Transfer(writer, result);
}

void DecodeRunResult(std::string_view& bytes, RunResult& result) {
  ByteReader reader{bytes};
  Transfer(reader, result);
}

}  // namespace metamorph::internal
