#ifndef METAMORPH_SRC_FORMAT_DISCOVERY_PHRASES_H_
#define METAMORPH_SRC_FORMAT_DISCOVERY_PHRASES_H_

// Discovered transformations and claims as English and as formulas.

#include <span>
#include <string>
#include <vector>

#include "check/discovery/run_discovery.h"

namespace metamorph::internal {

enum class Notation { kText, kCode };

// "ward.beds", or "the input".
std::string FormatMemberName(const InputMember& member);

// "states.column(2)", or "the output".
std::string FormatPartName(const OutputPart& part);

// "doubling rate and halving duration".
std::string FormatTransformation(const DiscoverySubject& subject,
                                 const Transformation& transformation);

// The map as a function of `variable`: "2 y^2 - 1", or "2 * y * y - 1".
std::string FormatOutputMap(const OutputMap& map, const std::string& variable, Notation notation);

// "doubles the mean of" and then `names`.
std::string FormatEffect(const PartClaim& claim, const std::string& names);

// "Doubling rate halves wait and does not change count."
std::string FormatTestSentence(const DiscoverySubject& subject, const DiscoveredTest& test,
                               std::span<const OutputPart> parts);

// "mean × 2".
std::string FormatEffectSymbol(const PartClaim& claim);

// Breaks `text` at spaces into lines of at most 100 columns, each with a prefix and a newline.
std::string WrapText(const std::string& text, const std::string& first_prefix,
                     const std::string& prefix);

std::string CapitalizeText(std::string text);

}  // namespace metamorph::internal

#endif  // METAMORPH_SRC_FORMAT_DISCOVERY_PHRASES_H_
