#ifndef METAMORPH_SRC_FORMAT_DISCOVERY_TEST_CODE_H_
#define METAMORPH_SRC_FORMAT_DISCOVERY_TEST_CODE_H_

// Writes discovered tests as C++.

#include <set>
#include <string>
#include <vector>

#include "check/discovery/run_discovery.h"

namespace metamorph::internal {

class TestWriter {
 public:
  // `arguments` is the text of the macro's arguments.
  TestWriter(const Plan& plan, const DiscoverySubject& subject,
             const std::vector<OutputPart>& parts, const char* arguments);

  // The subject as the macro spells it, or "the subject" if that is long.
  std::string GetSubjectName() const;

  // Appends a TEST block to the code, and returns its name, which is unique.
  std::string AddTest(const DiscoveredTest& test);

  const std::string& code() const { return code_; }

 private:
  const Plan& plan_;
  const DiscoverySubject& subject_;
  const std::vector<OutputPart>& parts_;
  std::vector<std::string> arguments_;
  std::string suite_name_;
  std::set<std::string> test_names_;
  std::string code_;
};

}  // namespace metamorph::internal

#endif  // METAMORPH_SRC_FORMAT_DISCOVERY_TEST_CODE_H_
