#include "execution/posix.h"

#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>
#include <chrono>
#include <cstdint>
#include <ctime>

#ifdef __linux__
#include <sys/prctl.h>
#endif

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <csignal>
#include <cstdlib>
#include <system_error>

#include "metamorph/internal/error.h"

namespace metamorph::internal {

void ThrowSystemError(const char* function_name) {
  const int error_number = errno;
  ThrowError(ErrorCode::kSystemCallFailed,
             {function_name, std::generic_category().message(error_number)});
}

FileDescriptor::~FileDescriptor() {
  if (descriptor_ >= 0) close(descriptor_);
}

std::pair<FileDescriptor, FileDescriptor> CreateSocketPair() {
  int descriptors[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, descriptors) != 0)
    ThrowSystemError("socketpair");
  return {FileDescriptor(descriptors[0]), FileDescriptor(descriptors[1])};
}

bool SendAll(const FileDescriptor& socket, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t sent_count = send(socket.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (sent_count < 0 && errno != EINTR) return false;
    if (sent_count > 0) bytes.remove_prefix(static_cast<std::size_t>(sent_count));
  }
  return true;
}

int ConvertToMilliseconds(Seconds timeout) {
  return static_cast<int>(std::clamp(std::ceil(timeout.count() * 1e3), 0.0, 1e9));
}

bool WaitUntilReadable(const FileDescriptor& descriptor, Seconds timeout) {
  pollfd entry{descriptor.get(), POLLIN, 0};
  return poll(&entry, 1, ConvertToMilliseconds(timeout)) > 0;
}

void Semaphore::WaitFor(Seconds timeout) {
  constexpr std::int64_t kNanosecondsPerSecond = 1'000'000'000;
  const std::int64_t nanoseconds =
      std::chrono::duration_cast<std::chrono::nanoseconds>(
          std::chrono::system_clock::now().time_since_epoch() + timeout)
          .count();
  const timespec deadline{static_cast<std::time_t>(nanoseconds / kNanosecondsPerSecond),
                          static_cast<long>(nanoseconds % kNanosecondsPerSecond)};
  sem_timedwait(&semaphore_, &deadline);
}

std::string GetSignalName(int signal_number) {
  constexpr std::pair<int, const char*> kNames[] = {
      {SIGABRT, "SIGABRT"}, {SIGALRM, "SIGALRM"}, {SIGBUS, "SIGBUS"},   {SIGFPE, "SIGFPE"},
      {SIGHUP, "SIGHUP"},   {SIGILL, "SIGILL"},   {SIGINT, "SIGINT"},   {SIGKILL, "SIGKILL"},
      {SIGPIPE, "SIGPIPE"}, {SIGQUIT, "SIGQUIT"}, {SIGSEGV, "SIGSEGV"}, {SIGSYS, "SIGSYS"},
      {SIGTERM, "SIGTERM"}, {SIGTRAP, "SIGTRAP"}, {SIGXCPU, "SIGXCPU"}, {SIGXFSZ, "SIGXFSZ"}};
  for (const auto& [number, name] : kNames) {
    if (number == signal_number) return name;
  }
  return "signal " + std::to_string(signal_number);
}

void TerminateWithParent(pid_t parent_id) {
#ifdef __linux__
  prctl(PR_SET_PDEATHSIG, SIGKILL);
#endif
  // The parent may have ended before the call above.
  if (getppid() != parent_id) _exit(EXIT_FAILURE);
}

void RegisterExitHandler(void (*handler)(int status)) {
#ifdef __GLIBC__
  on_exit([](int status, void* function) { reinterpret_cast<void (*)(int)>(function)(status); },
          reinterpret_cast<void*>(handler));
#else
  static void (*latest_handler)(int) = nullptr;
  latest_handler = handler;
  std::atexit([] { latest_handler(0); });
#endif
}

}  // namespace metamorph::internal
