#ifndef METAMORPH_TESTS_CLI_REPORT_REPORT_FIXTURE_H_
#define METAMORPH_TESTS_CLI_REPORT_REPORT_FIXTURE_H_

#include <sstream>
#include <string>

#include "cli/report/report.h"
#include "record/temporary_directory.h"

namespace metamorph {

class ReportFixture : public TemporaryDirectoryFixture {
 protected:
  // Writes index.html and summary.md, and returns the terminal output.
  std::string GenerateReport(const std::string& run_id = "") const {
    std::ostringstream out;
    report::WriteReport({directory(), {}, run_id}, out, out);
    return out.str();
  }
};

}  // namespace metamorph

#endif  // METAMORPH_TESTS_CLI_REPORT_REPORT_FIXTURE_H_
