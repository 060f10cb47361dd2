#ifndef METAMORPH_INTERNAL_COLUMN_SELECTOR_H_
#define METAMORPH_INTERNAL_COLUMN_SELECTOR_H_

// The selector behind OfColumn.

#include <cstdint>
#include <ranges>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "metamorph/internal/error.h"
#include "metamorph/internal/field_names.h"
#include "metamorph/internal/outputs.h"

namespace metamorph::internal {

template <class Row>
concept IndexedRow = ConstRange<Row> && std::ranges::random_access_range<const Row> &&
                     std::ranges::sized_range<const Row>;

template <class Key>
class ColumnSelector {
 public:
  explicit ColumnSelector(Key key) : key_(key) {
    if constexpr (std::integral<Key>) {
      name_ = "column(" + std::to_string(key) + ")";
    } else {
      name_ = GetMemberName(key);
    }
  }

  template <HasReadTrait Table>
    requires std::is_invocable_v<const ColumnSelector&, const ReadAs<Table>&>
  auto operator()(const Table& table) const {
    return (*this)(OutputTraits<Table>::Read(table));
  }

  template <class Table>
    requires(!HasReadTrait<Table> && ConstRange<Table> &&
             (std::integral<Key> ? IndexedRow<ElementOf<Table>>
                                 : std::is_invocable_v<Key, const ElementOf<Table>&>))
  auto operator()(const Table& table) const {
    std::vector<decltype(ReadCell(std::declval<const ElementOf<Table>&>()))> column;
    // NOLINTNEXTLINE(performance-inefficient-vector-operation): the range may have no size.
    for (const auto& row : table) column.push_back(ReadCell(row));
    return column;
  }

  friend std::string_view GetMemberName(const ColumnSelector& selector) { return selector.name_; }

 private:
  template <class Row>
  auto ReadCell(const Row& row) const {
    if constexpr (std::integral<Key>) {
      const auto index = static_cast<std::int64_t>(key_);
      const auto size = static_cast<std::int64_t>(std::ranges::size(row));
      if (index < 0 || index >= size)
        ThrowError(ErrorCode::kCountOutOfRange, {"OfColumn", std::int64_t{0}, size - 1, index});
      return ElementOf<Row>(std::ranges::begin(row)[index]);
    } else {
      return row.*key_;
    }
  }

  Key key_;
  std::string name_;
};

}  // namespace metamorph::internal

#endif  // METAMORPH_INTERNAL_COLUMN_SELECTOR_H_
