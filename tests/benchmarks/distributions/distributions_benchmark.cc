// Searches each sampler of catalog.cc for parameters at which it differs from its reference.
// With an argument, it runs the samplers whose expression contains it, and prints whole reports.

#include <chrono>
#include <iostream>
#include <string_view>

#include "catalog.h"
#include "metamorph/metamorph.h"

namespace distributions {
namespace {

namespace mt = metamorph;

mt::Result SearchDomain(DrawFunction reference, DrawFunction sampler, const Domain& domain) {
  const auto parameters = mt::StructOf(
      Parameters{}, mt::Member(&Parameters::a, mt::LogUniform(domain.a.low, domain.a.high)),
      mt::Member(&Parameters::b, mt::LogUniform(domain.b.low, domain.b.high)),
      mt::Member(&Parameters::c, mt::LogUniform(domain.c.low, domain.c.high)));
  return mt::CheckStat(reference, parameters, mt::Against(sampler), mt::Unchanged(),
                       mt::IndependentSeeds(), mt::Seed(1),
                       mt::RunTimeout(std::chrono::seconds(1)));
}

void PrintResult(const mt::Result& result, bool is_verbose) {
  const mt::Findings& findings = result.findings();
  std::cout << result.verdict() << '\n';
  if (is_verbose) {
    std::cout << result.report() << '\n';
  } else if (!result.holds()) {
    if (findings.example) std::cout << "    at " << findings.example->source_input << '\n';
    if (findings.search && !findings.search->region.empty())
      std::cout << "    fails for " << findings.search->region << '\n';
    if (findings.verdict != mt::Verdict::kViolated) std::cout << "    " << findings.cause << '\n';
  }
  std::cout.flush();
}

}  // namespace
}  // namespace distributions

int main(int argc, char** argv) {
  const std::string_view filter = argc > 1 ? argv[1] : "";
  for (const auto& [domains, reference, samplers] : distributions::ListFamilies()) {
    for (const auto& [expression, draw] : samplers) {
      if (!draw || std::string_view(expression).find(filter) == std::string_view::npos) continue;
      for (const distributions::Domain& domain : domains) {
        std::cout << expression << ", a in [" << domain.a.low << ", " << domain.a.high
                  << "]: " << std::flush;
        distributions::PrintResult(distributions::SearchDomain(reference, draw, domain),
                                   !filter.empty());
      }
    }
  }
}
