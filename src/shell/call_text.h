#ifndef METAMORPH_SRC_SHELL_CALL_TEXT_H_
#define METAMORPH_SRC_SHELL_CALL_TEXT_H_

// Names taken from the text of a macro's arguments. They are used only in messages, so an
// approximate parse is enough, and callers check that it matches the call.

#include <string>
#include <string_view>
#include <vector>

namespace metamorph::internal {

// The arguments in `text`, up to a closing bracket or the end.
std::vector<std::string_view> SplitArguments(std::string_view text);

// For each call of `function`, its first argument as a name: "beds" for On(&Config::beds, ...).
// It is empty for an argument too long to quote.
std::vector<std::string> ExtractMemberNames(std::string_view text, std::string_view function);

// Whether code is short enough to quote in a message.
bool IsQuotable(std::string_view code);

}  // namespace metamorph::internal

#endif  // METAMORPH_SRC_SHELL_CALL_TEXT_H_
