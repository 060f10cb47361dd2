#include "format/discovery/summary.h"

#include <algorithm>
#include <string>
#include <vector>

#include "check/discovery/catalog.h"
#include "format/discovery/phrases.h"
#include "format/discovery/test_code.h"
#include "format/error_text.h"
#include "format/search_text.h"
#include "format/text.h"

namespace metamorph::internal {
namespace {

std::string FormatRegionalFailure(const DiscoverySubject& subject, const DiscoveryOutcome& outcome,
                                  const RegionalFailure& failure) {
  std::string text =
      CapitalizeText(FormatTransformation(subject, failure.transformation)) + " " +
      FormatEffect(failure.claim, FormatPartName(outcome.parts[failure.claim.part_index])) +
      (failure.statistical ? " in distribution" : "");
  const FailureRegion& region = failure.region;
  if (std::ranges::none_of(region.conditions, &ChoiceCondition::IsRestrictive))
    return text + ", with exceptions. It fails for the input " + failure.input + ".";
  return text + ", except in this region: " + FormatFailureRegion(region) +
         ". It fails for the input " + failure.input + ".";
}

std::vector<std::string> ListRegionalFailures(const DiscoverySubject& subject,
                                              const DiscoveryOutcome& outcome,
                                              bool are_likely_bugs) {
  std::vector<std::string> sentences;
  for (const RegionalFailure& failure : outcome.regional_failures) {
    // An output with a peak breaks an order, and a rounding function an equality at the integers.
    const bool is_likely_bug =
        failure.claim.order == Order::kEqual && !failure.region.conditions.empty();
    if (is_likely_bug == are_likely_bugs)
      sentences.push_back(FormatRegionalFailure(subject, outcome, failure));
  }
  return sentences;
}

std::vector<std::string> ListWarnings(const DiscoverySubject& subject,
                                      const DiscoveryOutcome& outcome) {
  std::vector<std::string> warnings;
  warnings.reserve(outcome.ineffective_members.size());
  for (const std::size_t index : outcome.ineffective_members) {
    warnings.push_back("Changing " + FormatMemberName(subject.members[index]) +
                       " has no effect on the output.");
  }
  for (const OutputPart& part : outcome.parts) {
    const std::string name =
        part.path.empty() ? "The output" : "The output " + FormatPartName(part);
    if (part.status == OutputPart::Status::kConstant) warnings.push_back(name + " never varies.");
    if (part.status == OutputPart::Status::kNotFinite) {
      warnings.push_back(
          name + " is NaN, infinite or missing for the input " + part.failing_input +
          ", so it has no tests. If such inputs are invalid, exclude them with Assume.");
    }
  }
  std::ranges::move(ListRegionalFailures(subject, outcome, /*are_likely_bugs=*/true),
                    std::back_inserter(warnings));
  return warnings;
}

std::string FormatDropCounts(const DiscoveryOutcome& outcome) {
  // In the order of DropReason.
  constexpr std::array kCauses = {"", " that Assume rejected", " that threw or crashed",
                                  " that timed out", " that gave NaN or infinity"};
  std::vector<std::string> counts;
  counts.reserve(outcome.drop_counts.size());
  for (const auto& [reason, count] : outcome.drop_counts)
    counts.push_back(FormatInteger(count) + kCauses[static_cast<std::size_t>(reason)]);
  return "Tried " + FormatCount(outcome.transformation_count, "transformation") + " in " +
         FormatCount(outcome.run_count, "run") +
         (counts.empty() ? "" : ", and dropped " + JoinWithAnd(counts)) + ".";
}

// What the discovery covered, and what it did not.
std::vector<std::string> ListNotes(const DiscoverySubject& subject,
                                   const DiscoveryOutcome& outcome) {
  std::vector<std::string> notes = {FormatDropCounts(outcome)};
  if (outcome.min_case_count > 0) {
    notes.push_back("Each per-run relation held on at least " +
                    FormatCount(outcome.min_case_count, "random input") + ".");
  }
  if (outcome.has_time_expired)
    notes.emplace_back("TimeBudget expired, so relations that were not yet confirmed are missing.");
  if (outcome.omitted_test_count > 0)
    notes.push_back("Omitted " + FormatCount(outcome.omitted_test_count, "further test") +
                    " to keep the list short.");
  for (const auto& [transformation, error] : outcome.errors)
    notes.push_back("Dropped " + FormatTransformation(subject, transformation) + ". " +
                    FormatError(error).cause);
  for (const std::size_t index : outcome.untransformed_members) {
    const InputMember& member = subject.members[index];
    notes.push_back(IsNamedMember(member)
                        ? "No valid transformation changes " + FormatMemberName(member) +
                              " alone. TryTransformation can add one."
                        : "Skipped " + FormatMemberName(member) +
                              ", whose name is unknown: that needs a plain struct.");
  }
  for (const OutputPart& part : outcome.parts) {
    if (part.status == OutputPart::Status::kNearlyConstant)
      notes.push_back("Skipped " + FormatPartName(part) + ", which varies too rarely.");
    if (part.status == OutputPart::Status::kOpaque)
      notes.push_back("Skipped " + FormatPartName(part) + ", whose type cannot be compared.");
  }
  return notes;
}

std::string FormatSection(const std::string& title, const std::vector<std::string>& items) {
  std::string text = items.empty() ? "" : "\n" + title + "\n";
  for (const std::string& item : items) text += WrapText(item, "  - ", "    ");
  return text;
}

void AppendRelations(const DiscoverySubject& subject, const DiscoveryOutcome& outcome,
                     const DiscoveredTest& test, const std::string& test_name,
                     std::vector<DiscoveredRelation>& relations) {
  std::vector<std::string> members;
  for (const std::size_t index : test.transformation.GetMemberIndices())
    members.push_back(FormatMemberName(subject.members[index]));
  for (const PartClaim& claim : test.claims) {
    const std::string output = FormatPartName(outcome.parts[claim.part_index]);
    relations.push_back({FormatTransformation(subject, test.transformation), members, output,
                         FormatEffect(claim, output), FormatEffectSymbol(claim), test.statistical,
                         test_name});
  }
}

}  // namespace

Discovery MakeDiscovery(const Plan& plan, const DiscoverySubject& subject,
                        const DiscoveryOutcome& outcome, const char* arguments) {
  Discovery discovery;
  TestWriter writer(plan, subject, outcome.parts, arguments);
  std::vector<std::string> per_run_sentences;
  std::vector<std::string> statistical_sentences;
  for (const DiscoveredTest& test : outcome.tests) {
    AppendRelations(subject, outcome, test, writer.AddTest(test), discovery.relations);
    (test.statistical ? statistical_sentences : per_run_sentences)
        .push_back(FormatTestSentence(subject, test, outcome.parts));
  }
  for (const DiscoveredTest& test : outcome.implied_tests)
    AppendRelations(subject, outcome, test, "", discovery.implied_relations);
  for (const InputMember& member : subject.members) {
    if (IsNamedMember(member)) discovery.members.push_back(FormatMemberName(member));
  }
  for (const OutputPart& part : outcome.parts) discovery.outputs.push_back(FormatPartName(part));
  discovery.warnings = ListWarnings(subject, outcome);
  discovery.run_count = outcome.run_count;
  discovery.test_code = writer.code();

  const bool is_random = std::ranges::any_of(outcome.parts, &OutputPart::is_random);
  discovery.report = outcome.tests.empty()
                         ? "Discovered no relations of " + writer.GetSubjectName() + ".\n"
                         : "Discovered " + FormatCount(std::ssize(outcome.tests), "test") +
                               " for " + writer.GetSubjectName() +
                               ".\nThe relations describe its present behaviour, bugs included. "
                               "Review each one before you keep it.\n";
  discovery.report +=
      FormatSection("Likely bugs:", discovery.warnings) +
      FormatSection("Relations with exceptions, which a correct model may have too:",
                    ListRegionalFailures(subject, outcome, /*are_likely_bugs=*/false)) +
      FormatSection(is_random ? "In every run, with the same seed:" : "For every input:",
                    per_run_sentences) +
      FormatSection("In distribution:", statistical_sentences) +
      FormatSection("Coverage:", ListNotes(subject, outcome));
  return discovery;
}

std::string FormatDiscoveryError(const DiscoveryOutcome& outcome) {
  const auto [cause, advice] = FormatError(outcome.error);
  std::string text = "The discovery failed. " + cause;
  if (!outcome.failing_input.empty()) {
    text += "\nInput: " + outcome.failing_input +
            "\nIf that input is invalid, exclude it with Assume or narrow the source.";
  }
  return advice.empty() ? text : text + "\n" + advice;
}

}  // namespace metamorph::internal
