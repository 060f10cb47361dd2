#ifndef METAMORPH_DISCOVERY_RESULT_H_
#define METAMORPH_DISCOVERY_RESULT_H_

// What METAMORPH_DISCOVER returns, as plain data.

#include <cstdint>
#include <string>
#include <vector>

namespace metamorph {

// The effect of one transformation on one output.
struct DiscoveredRelation {
  std::string transformation;        // "doubling arrival_rate"
  std::vector<std::string> members;  // The members of the input that it changes.
  std::string output;                // "mean_wait", or "the output"
  std::string effect;                // "doubles the mean of mean_wait"
  std::string symbol;                // The effect for a table: "mean × 2"
  bool statistical = false;          // Whether it holds in distribution, and not in every run.
  std::string test_name;             // Its test in `test_code`; empty for an implied relation.
};

struct Discovery {
  std::vector<DiscoveredRelation> relations;  // Those that `test_code` asserts.
  // Per-run relations that follow from `relations`. They passed the screening, and have no test.
  std::vector<DiscoveredRelation> implied_relations;
  std::vector<std::string> warnings;  // What a reviewer should look at first: likely bugs.
  std::vector<std::string> members;   // The names of the input's members that were transformed.
  std::vector<std::string> outputs;
  std::int64_t run_count = 0;  // Calls of the subject.
  std::string report;
  std::string test_code;  // Complete TEST blocks.
};

}  // namespace metamorph

#endif  // METAMORPH_DISCOVERY_RESULT_H_
