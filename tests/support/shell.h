#ifndef METAMORPH_TESTS_SUPPORT_SHELL_H_
#define METAMORPH_TESTS_SUPPORT_SHELL_H_

#include <sys/wait.h>

#include <cstdio>
#include <string>

namespace metamorph::test {

struct ShellResult {
  std::string output;  // Both streams.
  int status = 0;
};

// Runs a command in a shell, free of the settings that the tests themselves were started with.
inline ShellResult RunShell(const std::string& command) {
  const std::string full =
      "unset METAMORPH_SEED METAMORPH_DETECT METAMORPH_VERBOSE METAMORPH_REPORT_DIR "
      "METAMORPH_UPDATE_BASELINES METAMORPH_RUN METAMORPH_TIME_BUDGET METAMORPH_DETECT_HALVINGS "
      "GTEST_TOTAL_SHARDS "
      "GTEST_SHARD_INDEX; exec 2>&1; " +
      command;
  ShellResult shell_result;
  FILE* pipe = popen(full.c_str(), "r");
  for (int character = 0; (character = std::fgetc(pipe)) != EOF;)
    shell_result.output += static_cast<char>(character);
  const int status = pclose(pipe);
  shell_result.status = WIFEXITED(status) ? WEXITSTATUS(status) : -1;
  return shell_result;
}

// The lines that hold `label`, from the label on.
inline std::string FindLinesWith(const std::string& label, const std::string& text) {
  std::string lines;
  for (auto at = text.find(label); at != std::string::npos; at = text.find(label, at + 1)) {
    lines += text.substr(at, text.find('\n', at) - at) + "\n";
  }
  return lines;
}

}  // namespace metamorph::test

#endif  // METAMORPH_TESTS_SUPPORT_SHELL_H_
