#include <algorithm>

#include "cli/report/report_text.h"
#include "cli/report/sections.h"
#include "cli/report/test_entries.h"

namespace metamorph::report {
namespace {

using records::Record;

// These limits keep the summary below GitHub's maximum of 1 MiB for a job summary.
constexpr std::size_t kMaxDetailedTestCount = 20;
constexpr std::size_t kMaxFailuresPerTest = 3;
constexpr std::size_t kMaxListLength = 100;
constexpr std::size_t kMaxCodeBlockBytes = 3000;
constexpr std::size_t kMaxCodeSpanBytes = 300;

// Never splits a UTF-8 sequence.
std::string TruncateToBytes(std::string text, std::size_t max_size) {
  if (text.size() <= max_size) return text;
  while (max_size > 0 && (text[max_size] & 0xC0) == 0x80) --max_size;
  return text.replace(max_size, std::string::npos, "...");
}

// User text appears only in code spans and blocks, whose fence is longer than any sequence of
// backticks in `text`.
std::string MakeFence(const std::string& text, std::size_t min_length) {
  std::size_t backtick_count = 0;
  for (const char c : text) {
    backtick_count = c == '`' ? backtick_count + 1 : 0;
    min_length = std::max(min_length, backtick_count + 1);
  }
  std::string fence(min_length, '`');
  return fence;
}

// Text that consists of backticks triples in size with its two fences.
std::string TruncateForFence(const std::string& text, std::size_t max_size) {
  constexpr std::size_t kMaxUncountedFenceLength = 16;
  const bool has_long_fence = MakeFence(text, 0).size() > kMaxUncountedFenceLength;
  return TruncateToBytes(text, has_long_fence ? max_size / 3 : max_size);
}

std::string FormatCodeSpan(const std::string& full_text) {
  std::string text = TruncateForFence(full_text, kMaxCodeSpanBytes);
  std::ranges::replace_if(text, [](unsigned char c) { return c < ' '; }, ' ');
  const std::string fence = MakeFence(text, 1);
  const std::string padding = fence.size() > 1 || text.empty() ? " " : "";
  return fence + padding + text + padding + fence;
}

std::string FormatCodeBlock(const std::string& language, const std::string& full_text) {
  const std::string text = TruncateForFence(full_text, kMaxCodeBlockBytes);
  const std::string fence = MakeFence(text, 3);
  return fence + language + "\n" + text + "\n" + fence + "\n\n";
}

// Returns an empty string without items. `heading` may be empty.
std::string FormatBulletList(const std::string& heading, const std::vector<std::string>& items) {
  if (items.empty()) return "";
  std::string text = heading.empty() ? "" : "### " + heading + "\n\n";
  const std::size_t listed_count = std::min(items.size(), kMaxListLength);
  for (std::size_t i = 0; i < listed_count; ++i) text += "- " + items[i] + "\n";
  if (items.size() > listed_count) {
    text += "- and " + std::to_string(items.size() - listed_count) + " more\n";
  }
  return text + "\n";
}

std::string FormatEntryText(const TestEntry& entry) {
  if (entry.assertion == nullptr) return entry.message;
  if (!entry.raw_message.empty()) return entry.raw_message;
  std::string text = Result(RemoveReplayCommand(entry.assertion->findings)).report();
  if (entry.assertion->expected_verdict == Verdict::kViolated) {
    text.insert(0, "Expected a violation.\n");
  }
  return entry.message.empty() ? text : text + "\n" + entry.message;
}

std::string FormatFailingTests(std::span<const Record> tests) {
  std::string text;
  std::vector<std::string> remaining_titles;
  for (std::size_t i = 0; i < tests.size(); ++i) {
    const std::string title = FormatCodeSpan(FormatTestTitle(tests[i]));
    if (i >= kMaxDetailedTestCount) {
      remaining_titles.push_back(title);
      continue;
    }
    text += "### " + title + "\n\n";
    const std::vector<TestEntry> failures = ListFailures(tests[i]);
    for (const TestEntry& entry :
         std::span(failures).first(std::min(failures.size(), kMaxFailuresPerTest))) {
      if (!entry.location.empty()) text += FormatCodeSpan(entry.location) + "\n\n";
      text += FormatCodeBlock("text", FormatEntryText(entry));
      if (!entry.replay_command.empty()) text += FormatCodeBlock("sh", entry.replay_command);
    }
    if (failures.size() > kMaxFailuresPerTest) {
      text += "The test has " + FormatCount(std::ssize(failures), "failure") + " in total.\n\n";
    }
  }
  return text + FormatBulletList("Further failures", remaining_titles);
}

std::string FormatWarnings(const ReportData& data) {
  std::vector<std::string> items;
  items.reserve(data.warnings.size());
  for (const FileWarning& warning : data.warnings) {
    items.push_back(FormatCodeSpan(warning.file) + " " + warning.predicate +
                    (warning.cause.empty() ? "" : ": " + FormatCodeSpan(warning.cause)));
  }
  return FormatBulletList("", items);
}

std::string FormatUnrecordedFailures(const ReportData& data) {
  std::vector<std::string> items;
  for (const CtestFailure& failure : FindUnrecordedFailures(data)) {
    items.push_back(FormatCodeSpan(failure.test_name));
  }
  return FormatBulletList("Failures in ctest", items);
}

std::string FormatStudies(const ReportData& data) {
  std::vector<std::string> items;
  for (const Record& record : data.selected_run) {
    for (const records::Study& study : record.studies) {
      const std::string title = study.title.empty() ? FormatTestTitle(record) : study.title;
      for (const SubjectFindings& subject : study.result.subjects) {
        items.push_back(FormatCodeSpan(title) + ", " + FormatCodeSpan(subject.name) + ": " +
                        FormatPercent(subject.violations.value) + " of " +
                        FormatCount(subject.violations.total, "follow-up") +
                        " violate their relation");
      }
    }
  }
  return FormatBulletList("Studies", items);
}

std::string FormatMutationScores(const ReportData& data) {
  std::vector<std::string> items;
  items.reserve(data.analyses.size());
  for (const MutationAnalysis& analysis : data.analyses) {
    items.push_back(FormatCodeSpan(analysis.name) + ": " + FormatMutationResult(analysis) +
                    ", analysed " + FormatTimestamp(analysis.written_us));
  }
  return FormatBulletList("Mutation analysis", items);
}

}  // namespace

std::string RenderMarkdownSummary(const ReportData& data) {
  std::string text = "## metamorph: " + FormatHeadline(data) + "\n\n";
  for (const std::string& paragraph :
       {FormatRunSummary(data), FormatScope(data), FormatOtherRunsNotice(data)}) {
    if (!paragraph.empty()) text += paragraph + "\n\n";
  }
  return text + FormatWarnings(data) + FormatFailingTests(SelectFailing(data.selected_run)) +
         FormatUnrecordedFailures(data) + FormatStudies(data) + FormatMutationScores(data);
}

}  // namespace metamorph::report
