#include "gtest/environment.h"

#include <boost/algorithm/string/trim.hpp>
#include <cstdlib>
#include <locale>
#include <random>
#include <sstream>
#include <vector>

#include "check/settings.h"
#include "gtest/identity.h"
#include "metamorph/internal/print.h"
#include "metamorph/rng.h"

namespace metamorph::internal {
namespace {

// Surrounding whitespace comes from scripts and YAML, and is not part of the value.
std::string GetVariable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : boost::trim_copy(std::string(value), std::locale::classic());
}

// Every variable is non-negative, and a stream would wrap a negative integer.
template <class T>
std::optional<T> ParseNonNegative(const std::string& text) {
  std::istringstream stream(text);
  stream.imbue(std::locale::classic());
  T value{};
  if (text.starts_with('-') || !(stream >> value) || !stream.eof()) return std::nullopt;
  return value;
}

// From <check>:<input>:<run>.
std::optional<RunSelection> ParseRunSelection(const std::string& text) {
  std::vector<std::int64_t> indices;
  std::istringstream fields(text + ":");
  for (std::string field; std::getline(fields, field, ':');) {
    const std::optional<std::int64_t> index = ParseNonNegative<std::int64_t>(field);
    if (!(index >= 0)) return std::nullopt;
    indices.push_back(*index);
  }
  if (indices.size() != 3) return std::nullopt;
  return RunSelection{static_cast<std::uint64_t>(indices[0]), {indices[1], indices[2]}};
}

// Drawn once for the process, so that a test's record and all its checks agree on it. Each
// iteration of --gtest_repeat derives its own.
std::uint64_t GetRandomSeed() {
  static const std::uint64_t kProcessSeed = std::random_device()();
  return Rng::Derive(kProcessSeed, GetCurrentIdentity().repeat_index) >> 32;
}

CheckError MakeVariableError(const char* name, const char* expected) {
  return {ErrorCode::kInvalidEnvironmentVariable,
          {name, expected, TruncateText(QuoteString(GetVariable(name)))}};
}

}  // namespace

Environment ReadEnvironment() {
  Environment environment;
  if (const std::string text = GetVariable("METAMORPH_SEED"); !text.empty()) {
    environment.seed = text == "random" ? GetRandomSeed() : ParseNonNegative<std::uint64_t>(text);
    if (!environment.seed)
      environment.error =
          MakeVariableError("METAMORPH_SEED", "an integer in [0, 2^64) or \"random\"");
  }
  if (const std::string text = GetVariable("METAMORPH_DETECT"); !text.empty()) {
    environment.detect = ParseNonNegative<double>(text);
    if (!(environment.detect > 0 && environment.detect <= kMaxDetect)) {
      environment.error = MakeVariableError("METAMORPH_DETECT", "a number in (0, 10]");
    }
  }
  if (const std::string text = GetVariable("METAMORPH_TIME_BUDGET"); !text.empty()) {
    environment.time_budget_seconds = ParseNonNegative<double>(text);
    if (!environment.time_budget_seconds)
      environment.error =
          MakeVariableError("METAMORPH_TIME_BUDGET", "a non-negative number of seconds");
  }
  if (const std::string text = GetVariable("METAMORPH_DETECT_HALVINGS"); !text.empty()) {
    environment.halving_count = ParseNonNegative<int>(text);
    if (!environment.halving_count || environment.halving_count > kMaxHalvingCount)
      environment.error = MakeVariableError("METAMORPH_DETECT_HALVINGS", "an integer from 0 to 30");
  }
  if (const std::string text = GetVariable("METAMORPH_RUN"); !text.empty()) {
    environment.run = ParseRunSelection(text);
    if (!environment.run)
      environment.error = MakeVariableError("METAMORPH_RUN", "<check>:<input>:<run>, as in 0:2:17");
  }
  const std::string verbose = GetVariable("METAMORPH_VERBOSE");
  environment.verbose = verbose == "1" || verbose == "true";
  if (!environment.verbose && !verbose.empty() && verbose != "0" && verbose != "false")
    environment.error = MakeVariableError("METAMORPH_VERBOSE", "1, 0, true or false");
  const std::string update = GetVariable("METAMORPH_UPDATE_BASELINES");
  environment.updates_baselines = update == "1";
  if (!update.empty() && update != "0" && update != "1")
    environment.error = MakeVariableError("METAMORPH_UPDATE_BASELINES", "1 or 0");
  environment.report_dir = GetVariable("METAMORPH_REPORT_DIR");
  environment.run_id = GetVariable("METAMORPH_RUN_ID");
  return environment;
}

}  // namespace metamorph::internal
