// From a discovery's record to its grid.

#include <gmock/gmock.h>

#include <string>

#include "cli/report/report_fixture.h"
#include "record/writer.h"

namespace metamorph::report {
namespace {

using testing::HasSubstr;
using testing::Not;

class DiscoverySection : public ReportFixture {};

TEST_F(DiscoverySection, ShowsMembersAgainstOutputs) {
  records::Record record;
  record.test_name = "Queue.Discovers";
  record.status = records::Status::kPassed;
  Discovery& discovery = record.discoveries.emplace_back();
  discovery.members = {"rate", "label"};
  discovery.outputs = {"count", "wait"};
  discovery.relations = {{"doubling rate", {"rate"}, "wait", "halves wait", "× 0.5", false, "A"},
                         {"<script>", {}, "count", "increases count", "↑", true, "B"}};
  discovery.warnings = {"The output count never varies."};
  discovery.test_code = "On(&Queue::rate)";
  records::RecordWriter(directory(), record).RemoveStagingFile();

  GenerateReport();
  const std::string page = ReadFile("index.html");
  for (const char* part :
       {">rate</th><td>doubling rate</td><td></td><td><div title=\"halves wait\">× 0.5</div></td>",
        ">label</th><td>no relation found</td>",
        "<div class=statistical title=\"increases count\">", "count never varies",
        "On(&amp;Queue::rate)"}) {
    EXPECT_THAT(page, HasSubstr(part));
  }
  EXPECT_THAT(page, Not(HasSubstr("<td><script>")));
}

}  // namespace
}  // namespace metamorph::report
