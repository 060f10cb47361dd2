#include "cli/report/run_selection.h"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

namespace metamorph::report {
namespace {

using records::Record;
using Launch = std::vector<const Record*>;  // Sorted by start time.

std::pair<std::string_view, std::string_view> GetTestKey(const Record& record) {
  return {record.program_path, record.test_name};
}

// Truncation can remove the launch ID. Such a record counts in every run, so that no report omits
// its failures.
bool HasUnknownLaunch(const Record& record) {
  return record.is_truncated && record.launch_id.empty();
}

class Run {
 public:
  // Launches that overlap in time, such as the ranks of an MPI job, always belong to one run.
  bool IsSupersededBy(const Launch& launch) const {
    if (launch.front()->started_us <= finished_us_) return false;
    return std::ranges::any_of(launch, [this](const Record* record) {
      const auto last_start = last_start_by_program_.find(record->program_path);
      return test_keys_.contains(GetTestKey(*record)) ||
             (last_start != last_start_by_program_.end() && record->built_us > last_start->second);
    });
  }

  void AddLaunch(const Launch& launch) {
    launch_ids_.insert(launch.front()->launch_id);
    for (const Record* record : launch) {
      // Code outside the tests executes in every shard, so it is no evidence of a new run.
      if (!record->test_name.empty()) test_keys_.insert(GetTestKey(*record));
      last_start_by_program_[record->program_path] = record->started_us;
      finished_us_ = std::max({finished_us_, record->started_us, record->finished_us});
    }
  }

  const std::set<std::string>& launch_ids() const { return launch_ids_; }

 private:
  std::set<std::string> launch_ids_;
  std::set<std::pair<std::string_view, std::string_view>> test_keys_;
  std::map<std::string_view, std::int64_t> last_start_by_program_;
  std::int64_t finished_us_ = 0;
};

// Returns the launch IDs of the latest run.
std::set<std::string> FindLatestRun(const std::vector<Record>& records_by_start_time) {
  std::vector<Launch> launches;
  std::map<std::string_view, std::size_t> launch_indices;
  for (const Record& record : records_by_start_time) {
    if (HasUnknownLaunch(record)) continue;
    const auto [entry, is_new] = launch_indices.try_emplace(record.launch_id, launches.size());
    if (is_new) launches.emplace_back();
    launches[entry->second].push_back(&record);
  }
  Run run;
  for (const Launch& launch : launches) {
    if (run.IsSupersededBy(launch)) run = Run();
    run.AddLaunch(launch);
  }
  return run.launch_ids();
}

// Sorts pointers, since a Record is expensive to move and to instantiate a sort for.
template <class KeyFunction>
void SortRecords(std::vector<Record>& records, KeyFunction get_key) {
  std::vector<Record*> pointers;
  pointers.reserve(records.size());
  for (Record& record : records) pointers.push_back(&record);
  std::ranges::sort(pointers, {}, [&](const Record* record) { return get_key(*record); });
  std::vector<Record> sorted_records;
  sorted_records.reserve(records.size());
  for (Record* record : pointers) sorted_records.push_back(std::move(*record));
  records = std::move(sorted_records);
}

}  // namespace

ReportData SelectRun(std::vector<Record> all_records, const std::string& run_id) {
  SortRecords(all_records,
              [](const Record& record) { return std::tie(record.started_us, record.launch_id); });
  const std::set<std::string> launch_ids =
      run_id.empty() ? FindLatestRun(all_records) : std::set{run_id};
  const auto is_selected = [&](const Record& record) {
    return launch_ids.contains(record.launch_id) || HasUnknownLaunch(record);
  };

  ReportData data;
  std::set<std::pair<std::string, std::string>> listed_tests;
  std::map<std::string, std::int64_t> last_start_by_program;
  for (const Record& record : all_records) {
    if (!is_selected(record)) continue;
    listed_tests.emplace(GetTestKey(record));
    last_start_by_program[record.program_path] = record.started_us;
  }
  for (; !all_records.empty(); all_records.pop_back()) {
    Record& record = all_records.back();
    if (is_selected(record)) {
      data.selected_run.push_back(std::move(record));
    } else if (listed_tests.emplace(GetTestKey(record)).second) {
      data.other_runs.push_back(std::move(record));
    }
  }
  for (const auto& [program_path, started_us] : last_start_by_program) {
    // A later CI job, with its own build, may report a named run.
    if (run_id.empty() && records::GetModificationTime(program_path) > started_us) {
      data.warnings.push_back({program_path, "was rebuilt after these results were recorded", ""});
    }
  }
  for (std::vector<Record>* records : {&data.selected_run, &data.other_runs}) {
    SortRecords(*records, [](const Record& record) {
      return std::tie(record.status, record.test_name, record.program_path, record.started_us);
    });
  }
  return data;
}

}  // namespace metamorph::report
