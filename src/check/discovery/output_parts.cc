#include "check/discovery/output_parts.h"

#include <algorithm>
#include <limits>
#include <set>
#include <utility>

namespace metamorph::internal {
namespace {

// A wider table is one part.
constexpr std::size_t kMaxTableColumnCount = 32;

std::size_t GetListLength(const Output& output, std::size_t cell_index) {
  return static_cast<std::size_t>(output.cells[cell_index].value);
}

bool HasUnnamedMember(const OutputNode& node) {
  return node.kind == OutputNode::Kind::kStruct &&
         std::ranges::any_of(node.children, &std::string::empty, &OutputNode::member_name);
}

// 0 if the range is not a table whose rows all have one length.
std::size_t CountTableColumns(const OutputNode& row, std::span<const Output> samples,
                              const std::vector<std::size_t>& cell_indices) {
  if (row.kind == OutputNode::Kind::kStruct) return HasUnnamedMember(row) ? 0 : row.children.size();
  if (!row.is_indexed || row.children.empty()) return 0;
  std::set<std::size_t> lengths;
  for (std::size_t i = 0; i < samples.size(); ++i) {
    const std::size_t end = samples[i].FindElementEnd(cell_indices[i]);
    for (std::size_t cell = cell_indices[i] + 1; cell < end; cell = samples[i].FindElementEnd(cell))
      lengths.insert(GetListLength(samples[i], cell));
  }
  return lengths.size() == 1 && *lengths.begin() <= kMaxTableColumnCount ? *lengths.begin() : 0;
}

// Returns the index after the element.
std::size_t CopyElement(const Output& from, std::size_t cell_index, Output& to) {
  const std::size_t end =
      from.cells[cell_index].is_number() ? cell_index + 1 : from.FindElementEnd(cell_index);
  for (; cell_index < end; ++cell_index) to.AddCopy(from, from.cells[cell_index]);
  return end;
}

std::size_t CopyColumns(const Output& from, std::size_t cell_index,
                        std::span<ClaimOutputs> columns) {
  const std::size_t row_count = GetListLength(from, cell_index++);
  for (ClaimOutputs& column : columns)
    column.arms[0].CloseList(column.arms[0].OpenList(), row_count);
  for (std::size_t row = 0; row < row_count; ++row) {
    const std::size_t length = GetListLength(from, cell_index++);
    for (std::size_t i = 0; i < std::max(length, columns.size()); ++i) {
      if (i >= length) {
        columns[i].arms[0].Add(std::numeric_limits<double>::quiet_NaN(), Cell::Kind::kDouble);
      } else {
        cell_index = i < columns.size() ? CopyElement(from, cell_index, columns[i].arms[0])
                                        : from.FindElementEnd(cell_index);
      }
    }
  }
  return cell_index;
}

}  // namespace

OutputSplitter::OutputSplitter(const OutputNode& root, std::span<const Output> samples) {
  AddNode(root, {}, samples, std::vector<std::size_t>(samples.size()));
}

void OutputSplitter::AddNode(const OutputNode& node, const std::vector<PartSelector>& path,
                             std::span<const Output> samples,
                             std::vector<std::size_t> cell_indices) {
  using enum OutputNode::Kind;
  using Selector = PartSelector::Kind;
  const auto extend_path = [&path](Selector kind, const OutputNode& parent, std::size_t index) {
    std::vector<PartSelector> extended = path;
    extended.push_back({kind, index, parent.type_name,
                        parent.kind == kStruct ? parent.children[index].member_name : ""});
    return extended;
  };
  if ((node.kind == kStruct || node.kind == kTuple) && !HasUnnamedMember(node)) {
    instructions_.push_back({Instruction::Kind::kEnterGroup});
    for (std::size_t& cell_index : cell_indices) ++cell_index;
    for (std::size_t child = 0; child < node.children.size(); ++child) {
      const Selector kind = node.kind == kStruct ? Selector::kMember : Selector::kElement;
      AddNode(node.children[child], extend_path(kind, node, child), samples, cell_indices);
      for (std::size_t i = 0; i < samples.size(); ++i)
        cell_indices[i] = samples[i].FindElementEnd(cell_indices[i]);
    }
    return;
  }
  const std::size_t column_count =
      node.kind == kRange ? CountTableColumns(node.children[0], samples, cell_indices) : 0;
  if (column_count < 2) {
    instructions_.push_back({Instruction::Kind::kCopy, 1});
    return AddPart(node, path);
  }
  instructions_.push_back({Instruction::Kind::kCopyColumns, column_count});
  const OutputNode& row = node.children[0];
  for (std::size_t column = 0; column < column_count; ++column) {
    const Selector kind = row.kind == kStruct ? Selector::kMemberColumn : Selector::kIndexColumn;
    AddPart(row.children[row.kind == kStruct ? column : 0], extend_path(kind, row, column));
    parts_.back().is_number = false;
  }
}

void OutputSplitter::AddPart(const OutputNode& node, std::vector<PartSelector> path) {
  const bool is_opaque = node.kind == OutputNode::Kind::kOpaque;
  parts_.push_back({std::move(path), node.kind == OutputNode::Kind::kNumber, node.has_durations,
                    node.has_labels, node.has_structs,
                    is_opaque ? OutputPart::Status::kOpaque : OutputPart::Status::kUsable});
}

void OutputSplitter::Split(const Output& output, std::span<ClaimOutputs> parts) const {
  std::size_t cell_index = 0;
  for (const auto& [kind, part_count] : instructions_) {
    if (kind == Instruction::Kind::kEnterGroup) {
      ++cell_index;
    } else if (kind == Instruction::Kind::kCopy) {
      cell_index = CopyElement(output, cell_index, parts.front().arms[0]);
    } else {
      cell_index = CopyColumns(output, cell_index, parts.first(part_count));
    }
    parts = parts.subspan(part_count);
  }
}

}  // namespace metamorph::internal
