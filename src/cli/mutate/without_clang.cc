#include <stdexcept>

#include "cli/mutate/mutate.h"

namespace metamorph::mutate {

void RunMutationAnalysis(const Options& /*options*/) {
  throw std::runtime_error(
      "mutation analysis needs Linux and Clang 19's libraries, and this program was built without "
      "them.\nInstall them (on Debian or Ubuntu: apt install libclang-19-dev libclang-cpp19-dev "
      "llvm-19-dev),\nthen configure and build metamorph again.");
}

}  // namespace metamorph::mutate
