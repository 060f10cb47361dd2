#include "cli/report/ctest_results.h"

#include <boost/property_tree/ptree.hpp>
#include <boost/property_tree/xml_parser.hpp>

namespace metamorph::report {

CtestResults ReadCtestResults(const std::filesystem::path& file) {
  boost::property_tree::ptree document;
  boost::property_tree::read_xml(file.string(), document);
  CtestResults results;
  for (const auto& [tag, test] : document.get_child("testsuite")) {
    if (tag != "testcase") continue;
    ++results.test_count;
    const auto status = test.get<std::string>("<xmlattr>.status");
    // ctest writes a test that it could not start as skipped, yet counts it as failed. A test that
    // skipped itself has the reason SKIP_RETURN_CODE or SKIP_REGULAR_EXPRESSION_MATCHED.
    const std::string reason = test.get("skipped.<xmlattr>.message", "");
    if (status == "fail" || (status == "notrun" && !reason.starts_with("SKIP_"))) {
      const std::string output = test.get("system-out", "");
      results.failures.push_back(
          {test.get<std::string>("<xmlattr>.name"), output.empty() ? reason : output});
    }
  }
  return results;
}

}  // namespace metamorph::report
