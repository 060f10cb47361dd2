#include "cli/report/report.h"

#include <cerrno>
#include <fstream>
#include <functional>
#include <ostream>
#include <set>
#include <stdexcept>

#include "cli/report/report_text.h"
#include "cli/report/run_selection.h"
#include "cli/report/sections.h"
#include "record/reader.h"

namespace metamorph::report {
namespace {

namespace fs = std::filesystem;

// Modification times are rounded down, by up to 2 s depending on the file system.
constexpr std::int64_t kFileTimeResolutionUs = 2'000'000;

struct InputFiles {
  std::set<fs::path> record_files;
  std::set<fs::path> mutation_files;
  std::set<fs::path> ctest_files;
};

InputFiles FindInputFiles(const fs::path& directory) {
  InputFiles files;
  if (!fs::is_directory(directory)) return files;
  for (const auto& entry : fs::recursive_directory_iterator(fs::canonical(directory))) {
    const std::string name = entry.path().filename().string();
    if (entry.is_directory()) continue;
    if (name.ends_with(records::kRecordFileSuffix)) files.record_files.insert(entry.path());
    if (name == "mutation.json") files.mutation_files.insert(entry.path());
    if (name == "ctest.xml") files.ctest_files.insert(entry.path());
  }
  return files;
}

// A file that cannot be read becomes a warning, so that the other files are still reported.
class ReportLoader {
 public:
  ReportData LoadReport(const InputFiles& files, const std::string& run_id) {
    std::vector<records::Record> all_records;
    for (const fs::path& file : files.record_files) {
      if (TryReadFile(file, [&] { all_records.push_back(records::ReadRecord(file)); }) &&
          all_records.back().is_truncated) {
        warnings_.push_back({file.string(), "is truncated; its complete entries are shown", ""});
      }
    }
    ReportData data = SelectRun(std::move(all_records), run_id);
    for (const fs::path& file : files.mutation_files) LoadMutationAnalysis(file, data);
    const std::int64_t run_start_us = GetRunStartTime(data);
    for (const fs::path& file : files.ctest_files) {
      if (records::GetModificationTime(file) + kFileTimeResolutionUs < run_start_us) {
        warnings_.push_back({file.string(), "is older than this run, and is ignored", ""});
      } else {
        TryReadFile(file, [&] { MergeCtestResults(ReadCtestResults(file), data); });
      }
    }
    data.warnings.insert(data.warnings.begin(), warnings_.begin(), warnings_.end());
    data.unreadable_file_count = unreadable_file_count_;
    return data;
  }

 private:
  bool TryReadFile(const fs::path& file, const std::function<void()>& read_file) {
    try {
      read_file();
      return true;
    } catch (const std::exception& error) {
      warnings_.push_back({file.string(), "could not be read", error.what()});
      ++unreadable_file_count_;
      return false;
    }
  }

  void LoadMutationAnalysis(const fs::path& file, ReportData& data) {
    if (!TryReadFile(file, [&] { data.analyses.push_back(ReadMutationAnalysis(file)); })) return;
    const fs::path sensitivity_file = file.parent_path() / "sensitivity.json";
    if (!fs::exists(sensitivity_file)) return;
    TryReadFile(sensitivity_file,
                [&] { data.analyses.back().sensitivity = ReadSensitivity(sensitivity_file); });
  }

  static void MergeCtestResults(const CtestResults& results, ReportData& data) {
    CtestResults& merged = data.ctest_results ? *data.ctest_results : data.ctest_results.emplace();
    merged.test_count += results.test_count;
    merged.failures.insert(merged.failures.end(), results.failures.begin(), results.failures.end());
  }

  std::vector<FileWarning> warnings_;
  std::int64_t unreadable_file_count_ = 0;
};

void WriteOutputFile(const fs::path& file, const std::string& text) {
  std::ofstream out(file, std::ios::binary);
  if (!(out << text << std::flush)) {
    throw std::system_error(errno, std::generic_category(), "cannot write to " + file.string());
  }
}

}  // namespace

void WriteReport(const ReportOptions& options, std::ostream& out, std::ostream& error_out) {
  if (!fs::is_directory(options.report_directory)) {
    throw std::runtime_error(options.report_directory +
                             " is not a directory. Under ctest, METAMORPH_REPORT_DIR must be an "
                             "absolute path, since each test has its own working directory.");
  }
  const fs::path directory = fs::canonical(options.report_directory);
  InputFiles files = FindInputFiles(directory);
  for (const std::string& mutation_directory : options.mutation_directories) {
    std::set<fs::path> mutation_files = FindInputFiles(mutation_directory).mutation_files;
    if (mutation_files.empty()) {
      throw std::runtime_error("there is no mutation.json under " + mutation_directory);
    }
    files.mutation_files.merge(mutation_files);
  }
  const ReportData data = ReportLoader().LoadReport(files, options.run_id);
  for (const auto& [file, predicate, cause] : data.warnings) {
    error_out << "metamorph: " << file << ' ' << predicate << (cause.empty() ? "" : ": ") << cause
              << '\n';
  }
  // Written even without results, so that no stale report remains.
  WriteOutputFile(directory / "index.html", RenderHtmlPage(data));
  WriteOutputFile(directory / "summary.md", RenderMarkdownSummary(data));

  if (data.selected_run.empty() && FindUnrecordedFailures(data).empty()) {
    if (!options.run_id.empty() && !data.other_runs.empty()) {
      throw std::runtime_error("no record under " + directory.string() + " has the run ID \"" +
                               options.run_id + "\"");
    }
    if (data.analyses.empty()) {
      throw std::runtime_error("found no results under " + directory.string() +
                               ". Run the tests with METAMORPH_REPORT_DIR set to that path.");
    }
  }
  for (const std::string& line : {FormatHeadline(data) + ".", FormatRunSummary(data),
                                  FormatScope(data), FormatOtherRunsNotice(data)}) {
    if (!line.empty()) out << line << '\n';
  }
  out << "Report: " << (directory / "index.html").string() << '\n';
}

}  // namespace metamorph::report
