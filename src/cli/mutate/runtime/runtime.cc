// Linked into the mutated test program, and compiled with its flags, so this is C++11. It reads its
// configuration from the environment and appends events to a file, one per line.
#include <fcntl.h>
#include <link.h>
#include <sys/resource.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <string>

#include <gtest/gtest.h>

#include "switch.h"

#ifndef GTEST_SKIP
#error "Mutation analysis needs GoogleTest 1.10 or later."
#else

namespace metamorph_mutation {

unsigned active_site;
unsigned active_mutant;
bool is_inactive_site[kMaxSites];
unsigned long iteration_limits[kMaxLoops];
__thread unsigned long iteration_counts[kMaxLoops];

namespace {

int event_file = -1;

unsigned long ReadNumericVariable(const char* variable) {
  const char* text = std::getenv(variable);
  return text == nullptr ? 0 : std::strtoul(text, nullptr, 10);
}

// Unbuffered, so that nothing is lost in a crash.
void WriteBytes(const char* text, std::size_t size) {
  if (event_file >= 0 && write(event_file, text, size) < 0) _exit(EXIT_FAILURE);
}
void LogEvent(const std::string& event) { WriteBytes((event + '\n').c_str(), event.size() + 1); }

void HandleTimeoutSignal(int /*signal*/) {
  static const char kEvent[] = "time-limit\n";
  WriteBytes(kEvent, sizeof kEvent - 1);
  _exit(EXIT_FAILURE);
}

void SetResourceLimit(decltype(RLIMIT_CPU) resource, rlim_t soft, rlim_t hard) {
  const rlimit limit = {soft, hard};
  setrlimit(resource, &limit);  // Fails only where a lower limit is already set.
}

// Relative to the current data size, since sanitizers reserve terabytes at startup.
void LimitMemory(rlim_t mebibytes) {
  rlim_t data_pages = 0;
  if (std::FILE* status = std::fopen("/proc/self/statm", "r")) {
    if (std::fscanf(status, "%*u %*u %*u %*u %*u %lu", &data_pages) != 1) data_pages = 0;
    std::fclose(status);
  }
  const rlim_t bytes = data_pages * static_cast<rlim_t>(getpagesize()) + (mebibytes << 20);
  SetResourceLimit(RLIMIT_DATA, bytes, bytes);
}

bool ReadConfiguration() {
  const char* path = std::getenv("METAMORPH_MUTATION_EVENTS");
  if (path != nullptr) event_file = open(path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0600);
  active_mutant = static_cast<unsigned>(ReadNumericVariable("METAMORPH_MUTANT"));
  __atomic_store_n(&active_site,
                   static_cast<unsigned>(ReadNumericVariable("METAMORPH_MUTATION_SITE")),
                   __ATOMIC_RELAXED);
  char* limits = std::getenv("METAMORPH_MUTATION_ITERATION_LIMITS");
  for (unsigned loop = 0; limits != nullptr && loop < kMaxLoops; ++loop) {
    const unsigned long limit = std::strtoul(limits, &limits, 10);
    __atomic_store_n(&iteration_limits[loop], limit == 0 ? ~0UL : limit, __ATOMIC_RELAXED);
  }

  SetResourceLimit(RLIMIT_CORE, 0, 0);
  if (const rlim_t mebibytes = ReadNumericVariable("METAMORPH_MUTATION_MEMORY"))
    LimitMemory(mebibytes);
  if (const rlim_t seconds = ReadNumericVariable("METAMORPH_MUTATION_CPU_SECONDS")) {
    std::signal(SIGXCPU, HandleTimeoutSignal);
    std::signal(SIGALRM, HandleTimeoutSignal);
    SetResourceLimit(RLIMIT_CPU, seconds, seconds + 2);
    alarm(static_cast<unsigned>(ReadNumericVariable("METAMORPH_MUTATION_WALL_SECONDS")));
  }
  return true;
}

// A mutated static initialiser may run before the runtime's.
bool Initialize() {
  static const bool is_initialized = ReadConfiguration();
  return is_initialized;
}

std::string GetFullName(const testing::TestInfo& test) {
  return std::string(test.test_suite_name()) + "." + test.name();
}

void LogSelectedTests(const testing::UnitTest& unit_test) {
  for (int i = 0; i < unit_test.total_test_suite_count(); ++i) {
    const testing::TestSuite& suite = *unit_test.GetTestSuite(i);
    for (int j = 0; j < suite.total_test_count(); ++j) {
      const testing::TestInfo& test = *suite.GetTestInfo(j);
      if (test.should_run()) LogEvent("test " + GetFullName(test) + "\nfile " + test.file());
    }
  }
}

int LogLibrary(dl_phdr_info* library, std::size_t /*size*/, void* /*data*/) {
  if (library->dlpi_name[0] != '\0') LogEvent(std::string("library ") + library->dlpi_name);
  return 0;
}

// The "file:line" of the test's latest EXPECT_VIOLATED or ASSERT_VIOLATED, or the empty string.
std::string GetExpectedViolationLocation(const testing::TestInfo& test) {
  for (int i = 0; i < test.result()->test_property_count(); ++i) {
    const testing::TestProperty& property = test.result()->GetTestProperty(i);
    if (std::strcmp(property.key(), "metamorph_expects_violation") == 0) return property.value();
  }
  return "";
}

class EventLogger : public testing::EmptyTestEventListener {
  void OnTestProgramStart(const testing::UnitTest& unit_test) override {
    if (ReadNumericVariable("METAMORPH_MUTATION_LIST") != 0) LogSelectedTests(unit_test);
  }

  void OnTestStart(const testing::TestInfo& test) override {
    const std::string name = GetFullName(test);
    if (exact_names_ != nullptr &&
        std::strstr(exact_names_, ('\n' + name + '\n').c_str()) == nullptr) {
      GTEST_SKIP();
    }
    LogEvent("begin " + name);
    current_test_ = &test;
    has_test_failed_ = false;
    start_ = std::clock();
  }

  void OnTestPartResult(const testing::TestPartResult& part) override {
    if (!part.failed() || IsMaskedViolation(part)) return;
    has_test_failed_ = has_program_failed_ = true;
    if (is_fail_fast_) {
      LogEvent("end failed 0");
      _exit(EXIT_FAILURE);
    }
  }

  void OnTestEnd(const testing::TestInfo& test) override {
    if (current_test_ == nullptr) return;
    current_test_ = nullptr;
    if (!GetExpectedViolationLocation(test).empty()) LogEvent("expects-violation");
    const char* verdict = has_test_failed_           ? "failed "
                          : test.result()->Skipped() ? "skipped "
                                                     : "passed ";
    LogEvent(std::string("end ") + verdict + std::to_string(std::clock() - start_));
  }

  void OnTestProgramEnd(const testing::UnitTest& unit_test) override {
    if (active_mutant == 0) dl_iterate_phdr(LogLibrary, nullptr);
    if (unit_test.Failed() && !has_program_failed_) LogEvent("only-ignored-failures");
    LogEvent("finished");
  }

  // A mutant that masks an expected violation has not been detected.
  bool IsMaskedViolation(const testing::TestPartResult& part) const {
    return active_mutant != 0 && current_test_ != nullptr && part.file_name() != nullptr &&
           GetExpectedViolationLocation(*current_test_) ==
               part.file_name() + (':' + std::to_string(part.line_number()));
  }

  const bool is_fail_fast_ = ReadNumericVariable("METAMORPH_MUTATION_FAIL_FAST") != 0;
  // If set, the tests to run, each between newlines.
  const char* const exact_names_ = std::getenv("METAMORPH_MUTATION_TESTS");
  const testing::TestInfo* current_test_ = nullptr;
  bool has_test_failed_ = false;
  bool has_program_failed_ = false;
  std::clock_t start_ = 0;
};

// Runs before the user's static initialisers, so that the limits apply to them too.
__attribute__((constructor(101))) void InitializeEarly() { Initialize(); }

const bool kIsLoggerRegistered =
    (testing::UnitTest::GetInstance()->listeners().Append(new EventLogger), true);

}  // namespace

bool RecordSiteVisit(unsigned site) noexcept {
  Initialize();
  if (site == active_site) return true;
  __atomic_store_n(&is_inactive_site[site], true, __ATOMIC_RELAXED);
  if (active_mutant == 0) LogEvent("site " + std::to_string(site));
  return false;
}

bool HandleIterationLimit(unsigned loop) noexcept {
  Initialize();
  if (active_mutant == 0) {
    // An upper bound on the iteration count is sufficient, so each event doubles it.
    __atomic_store_n(&iteration_limits[loop], 2 * iteration_counts[loop], __ATOMIC_RELAXED);
    LogEvent("loop " + std::to_string(loop) + " " + std::to_string(2 * iteration_counts[loop]));
  } else if (iteration_counts[loop] > iteration_limits[loop]) {
    LogEvent("iteration-limit");
    _exit(EXIT_FAILURE);
  }
  return false;
}

}  // namespace metamorph_mutation

#endif  // GTEST_SKIP
