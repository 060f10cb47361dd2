#include "gtest/launch.h"

#include <fstream>
#include <iterator>
#include <sstream>
#include <vector>

#include "record/writer.h"

namespace metamorph::internal {
namespace {

std::string ReadFirstLine(const std::string& file) {
  std::ifstream in(file);
  std::string line;
  std::getline(in, line);
  return line;
}

std::string ComputeLaunchId() {
  // Indices into /proc/<pid>/stat, from the field after the command name.
  constexpr std::size_t kParentIdIndex = 1;
  constexpr std::size_t kStartTimeIndex = 19;
  // Searches all ancestors, since ctest may start the test through a shell or mpirun.
  for (std::string process_id = "self";;) {
    const std::string stat = ReadFirstLine("/proc/" + process_id + "/stat");
    std::istringstream field_stream(stat.substr(stat.rfind(')') + 1));
    const std::vector<std::string> fields(std::istream_iterator<std::string>(field_stream), {});
    if (fields.size() <= kStartTimeIndex) return records::GenerateUniqueId();
    if (stat.starts_with(process_id + " (ctest) ")) {
      // Process IDs are reused, and every new container repeats the same ones.
      return "ctest-" + process_id + "-" + fields[kStartTimeIndex] + "-" +
             ReadFirstLine("/proc/sys/kernel/random/boot_id");
    }
    process_id = fields[kParentIdIndex];
  }
}

}  // namespace

const std::string& GetLaunchId() {
  static const std::string kLaunchId = ComputeLaunchId();
  return kLaunchId;
}

}  // namespace metamorph::internal
