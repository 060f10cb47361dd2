#ifndef METAMORPH_SRC_INTEGRATIONS_MPI_EXCHANGE_H_
#define METAMORPH_SRC_INTEGRATIONS_MPI_EXCHANGE_H_

// The only communication between ranks. Ranks that diverge still enter the same collective call,
// and report an error instead of deadlocking.

#include <string>
#include <vector>

namespace metamorph::internal {

int GetRank();
int GetRankCount();

// Returns the payloads of all ranks, by rank. Throws unless all of them are at the same `step`.
std::vector<std::string> Exchange(const std::string& step, const std::string& payload);
// The same at the end of a test, where it waits for ranks that are still in the test.
std::vector<std::string> ExchangeAtTestEnd(const std::string& payload);

}  // namespace metamorph::internal

#endif  // METAMORPH_SRC_INTEGRATIONS_MPI_EXCHANGE_H_
