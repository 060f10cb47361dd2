#include "function_sources.h"
#include "suite_writer.h"

int main(int argc, char** argv) {
  SuiteWriter suite(argc, argv);
  suite.Add(METAMORPH_DISCOVER(series::Abs, series::kReals));
  suite.Add(METAMORPH_DISCOVER(series::Asinh, series::kReals));
  suite.Add(METAMORPH_DISCOVER(series::Atan, series::kReals));
  suite.Add(METAMORPH_DISCOVER(series::Cos, series::kReals));
  suite.Add(METAMORPH_DISCOVER(series::Log1p, series::kAboveMinusOne));
  suite.Add(METAMORPH_DISCOVER(series::Log10, series::kPositiveReals));
  suite.Add(METAMORPH_DISCOVER(series::Sin, series::kReals));
  suite.Add(METAMORPH_DISCOVER(series::Tan, series::kReals));
}
