#include "option_subjects.h"
#include "suite_writer.h"

namespace mt = metamorph;

int main(int argc, char** argv) {
  SuiteWriter suite(argc, argv);
  suite.Add(METAMORPH_DISCOVER(options::PriceByFormula, options::kCalls));
  suite.Add(METAMORPH_DISCOVER(options::PriceByMonteCarlo, options::kCalls, mt::Cases(5000),
                               mt::Detect(0.3)));
}
