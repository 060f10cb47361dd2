#include "integrations/mpi/exchange.h"

#include <mpi.h>

#include <algorithm>
#include <cstdint>
#include <limits>
#include <string_view>

#include "metamorph/internal/error.h"

namespace metamorph::internal {
namespace {

constexpr const char* kTestEndStep = "the end of the test";

// A duplicate, so that our messages never match the subject's.
MPI_Comm GetCommunicator() {
  static MPI_Comm communicator = [] {
    MPI_Comm copy = MPI_COMM_NULL;
    MPI_Comm_dup(MPI_COMM_WORLD, &copy);
    return copy;
  }();
  return communicator;
}

struct GatheredMessages {
  std::vector<std::string> steps;  // Both by rank.
  std::vector<std::string> payloads;
};

// A message is its step, a null character and its payload.
GatheredMessages GatherMessages(const std::string& step, const std::string& payload) {
  const std::string message = step + '\0' + payload;
  const auto rank_count = static_cast<std::size_t>(GetRankCount());
  const std::uint64_t size = message.size();
  std::vector<std::uint64_t> sizes(rank_count);
  MPI_Allgather(&size, 1, MPI_UINT64_T, sizes.data(), 1, MPI_UINT64_T, GetCommunicator());

  std::vector<int> counts;
  std::vector<int> offsets;
  std::uint64_t total_size = 0;
  for (const std::uint64_t rank_size : sizes) {
    offsets.push_back(static_cast<int>(total_size));
    counts.push_back(static_cast<int>(rank_size));
    total_size += rank_size;
  }
  // Every rank has the same sizes, so all of them return here or none does.
  if (total_size > std::numeric_limits<int>::max())
    return {std::vector<std::string>(rank_count, "outputs of over 2 GB"), {}};

  std::string received(total_size, '\0');
  MPI_Allgatherv(message.data(), static_cast<int>(size), MPI_BYTE, received.data(), counts.data(),
                 offsets.data(), MPI_BYTE, GetCommunicator());
  GatheredMessages messages;
  for (std::size_t rank = 0; rank < rank_count; ++rank) {
    const std::string_view bytes(received.data() + offsets[rank], sizes[rank]);
    const std::size_t separator = bytes.find('\0');
    messages.steps.emplace_back(bytes.substr(0, separator));
    messages.payloads.emplace_back(bytes.substr(separator + 1));
  }
  return messages;
}

}  // namespace

int GetRank() {
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  return rank;
}

int GetRankCount() {
  int rank_count = 1;
  MPI_Comm_size(MPI_COMM_WORLD, &rank_count);
  return rank_count;
}

std::vector<std::string> Exchange(const std::string& step, const std::string& payload) {
  GatheredMessages messages = GatherMessages(step, payload);
  for (std::size_t rank = 0; rank < messages.steps.size(); ++rank) {
    if (messages.steps[rank] == step) continue;
    ThrowError(ErrorCode::kRanksDiverged, {std::int64_t{GetRank()}, step,
                                           static_cast<std::int64_t>(rank), messages.steps[rank]});
  }
  return std::move(messages.payloads);
}

std::vector<std::string> ExchangeAtTestEnd(const std::string& payload) {
  for (;;) {
    GatheredMessages messages = GatherMessages(kTestEndStep, payload);
    if (std::ranges::count(messages.steps, kTestEndStep) == std::ssize(messages.steps))
      return std::move(messages.payloads);
  }
}

}  // namespace metamorph::internal
