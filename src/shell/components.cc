#include "shell/components.h"

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "metamorph/internal/print.h"

namespace metamorph::internal {
namespace {

// Returns the index after the element.
std::size_t VisitElement(const Output& output, const OutputLayout& layout, std::size_t cell_index,
                         const std::string& name, const ComponentVisitor& visit) {
  visit(cell_index, name);
  const Cell& list = output.cells[cell_index++];
  if (list.kind != Cell::Kind::kList) return cell_index;
  const OutputLayout unnamed;
  for (std::size_t i = 0; i < static_cast<std::size_t>(list.value); ++i) {
    const OutputLayout& child = layout.children.empty()
                                    ? unnamed
                                    : layout.children[std::min(i, layout.children.size() - 1)];
    std::string child_name = name;
    if (output.cells[cell_index].kind == Cell::Kind::kKey) {
      visit(cell_index, name);
      child_name.append("[")
          .append(PrintLabel(output.GetLabel(output.cells[cell_index++])))
          .append("]");
    } else if (child.member_name.empty()) {
      child_name.append("[").append(std::to_string(i)).append("]");
    } else {
      child_name.append(name.empty() ? "" : ".").append(child.member_name);
    }
    cell_index = VisitElement(output, child, cell_index, child_name, visit);
  }
  return cell_index;
}

// Output::AddEnumLabel appends a null character and the value.
std::string_view GetLabelText(std::string_view label) { return label.substr(0, label.rfind('\0')); }

}  // namespace

void VisitComponents(const ClaimEntry& entry, const Output& output, const ComponentVisitor& visit) {
  if (!output.cells.empty()) VisitElement(output, entry.layout, 0, entry.name, visit);
}

std::string GetComponentName(const ClaimEntry& entry, const Output& output,
                             std::size_t cell_index) {
  std::string component_name;
  VisitComponents(entry, output, [&](std::size_t index, const std::string& name) {
    if (index == cell_index) component_name = name;
  });
  return component_name;
}

std::string PrintLabel(std::string_view label, bool with_value) {
  const std::string_view text = GetLabelText(label);
  if (!with_value || text.size() == label.size()) return TruncateText(text);
  return TruncateText(text) + " (" + std::string(label.substr(text.size() + 1)) + ")";
}

bool ArePrintedAlike(std::string_view label, std::string_view other_label) {
  return GetLabelText(label) == GetLabelText(other_label);
}

std::string PrintNumber(long double number, Cell::Kind kind) {
  if (kind == Cell::Kind::kFloat) return FormatRoundTrip(static_cast<float>(number));
  const bool is_wide = kind == Cell::Kind::kLongDouble ||
                       (kind == Cell::Kind::kInteger && number == std::floor(number));
  return is_wide ? FormatRoundTrip(number) : FormatRoundTrip(static_cast<double>(number));
}

std::string PrintCell(const Output& output, std::size_t cell_index, bool with_enum_value) {
  const Cell& cell = output.cells[cell_index];
  if (cell.is_number()) return PrintNumber(output.GetNumber(cell), cell.kind);
  if (cell.kind == Cell::Kind::kList) {
    return FormatInteger(static_cast<std::int64_t>(cell.value)) +
           (cell.value == 1 ? " element" : " elements");
  }
  return (cell.kind == Cell::Kind::kKey ? "the key " : "") +
         PrintLabel(output.GetLabel(cell), with_enum_value);
}

std::string PrintElement(const Output& output, std::size_t cell_index) {
  const Cell& cell = output.cells[cell_index];
  if (cell.kind == Cell::Kind::kKey) {
    return PrintLabel(output.GetLabel(cell)) + ": " + PrintElement(output, cell_index + 1);
  }
  if (cell.kind != Cell::Kind::kList) return PrintCell(output, cell_index);
  ListPrinter list;
  const std::size_t end = output.FindElementEnd(cell_index);
  for (std::size_t element = cell_index + 1; element < end;
       element = output.FindElementEnd(element)) {
    if (list.ShouldPrintNext()) list.Add(PrintElement(output, element));
  }
  return list.Finish();
}

std::string GetUnitSuffix(const ClaimEntry& entry) {
  return entry.tick == 0 ? "" : " " + FormatUnit(entry.tick);
}

}  // namespace metamorph::internal
