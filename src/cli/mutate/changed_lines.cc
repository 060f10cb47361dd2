#include "cli/mutate/changed_lines.h"

#include <sstream>
#include <stdexcept>

#include "cli/mutate/system.h"

namespace metamorph::mutate {

std::vector<LineRange> FindChangedLines(const std::filesystem::path& file,
                                        const std::string& revision,
                                        const std::filesystem::path& log) {
  const auto run_git = [&](std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), {"git", "--literal-pathspecs"});
    arguments.insert(arguments.end(), {"--", file.filename()});
    if (!Command{file.parent_path(), arguments}.Run(log)) {
      const std::string output = ReadFile(log);
      throw std::runtime_error("git cannot compare " + file.string() + " with the revision \"" +
                               revision + "\": " + output.substr(0, output.find('\n')) +
                               "\nThe file must be in a repository that contains the revision and "
                               "its merge base with HEAD, which a shallow clone may not.");
    }
    return ReadFile(log);
  };
  // Outside a repository, this command has a clearer error than `git diff`.
  const bool is_untracked = run_git({"ls-files", "--others", "-z"}).find('\0') != std::string::npos;
  // The options override any configuration that would change the hunk headers.
  std::istringstream diff(
      run_git({"diff", "--merge-base", "--unified=0", "--inter-hunk-context=0", "--text",
               "--no-color", "--no-ext-diff", "--no-textconv", "--end-of-options", revision}));
  if (is_untracked) return {kAllLines};

  std::vector<LineRange> ranges;
  for (std::string line; std::getline(diff, line);) {
    if (!line.starts_with("@@ -")) continue;
    // "@@ -<old range> +<first line>[,<line count>] @@"
    std::istringstream header(line.substr(line.find('+') + 1));
    std::size_t first_line = 0;
    std::size_t line_count = 1;
    if (header >> first_line && header.get() == ',') header >> line_count;
    if (line_count > 0) ranges.push_back({first_line, first_line + line_count - 1});
  }
  return ranges;
}

}  // namespace metamorph::mutate
