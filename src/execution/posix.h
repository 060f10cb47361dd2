#ifndef METAMORPH_SRC_EXECUTION_POSIX_H_
#define METAMORPH_SRC_EXECUTION_POSIX_H_

// Thin wrappers of the POSIX calls that this layer shares.

#include <semaphore.h>
#include <sys/types.h>

#include <chrono>
#include <string>
#include <string_view>
#include <utility>

namespace metamorph::internal {

using Seconds = std::chrono::duration<double>;

inline Seconds GetSteadyTime() { return std::chrono::steady_clock::now().time_since_epoch(); }

// Throws ErrorCode::kSystemCallFailed with the current errno.
[[noreturn]] void ThrowSystemError(const char* function_name);

class FileDescriptor {
 public:
  FileDescriptor() = default;
  explicit FileDescriptor(int descriptor) : descriptor_(descriptor) {}
  FileDescriptor(FileDescriptor&& other) noexcept
      : descriptor_(std::exchange(other.descriptor_, -1)) {}
  FileDescriptor& operator=(FileDescriptor&& other) noexcept {
    std::swap(descriptor_, other.descriptor_);
    return *this;
  }
  ~FileDescriptor();

  int get() const { return descriptor_; }

 private:
  int descriptor_ = -1;
};

// Both ends are closed on exec.
std::pair<FileDescriptor, FileDescriptor> CreateSocketPair();

// Returns false if the peer has closed the socket. It is async-signal-safe, and raises no SIGPIPE.
bool SendAll(const FileDescriptor& socket, std::string_view bytes);

// Rounded up, for poll.
int ConvertToMilliseconds(Seconds timeout);

// Returns whether `descriptor` became readable, or reached its end, within `timeout`.
bool WaitUntilReadable(const FileDescriptor& descriptor, Seconds timeout);

// Such as "SIGSEGV", or "signal 34".
std::string GetSignalName(int signal_number);

// Call it in a new child process. On Linux, the child is killed when its parent ends.
void TerminateWithParent(pid_t parent_id);

// Registers a function for exit() to call with the exit status, or with 0 if the C library does not
// pass it.
void RegisterExitHandler(void (*handler)(int status));

// Unlike std::counting_semaphore, it can be posted from a signal handler.
class Semaphore {
 public:
  Semaphore() { sem_init(&semaphore_, 0, 0); }
  Semaphore(const Semaphore&) = delete;
  Semaphore& operator=(const Semaphore&) = delete;
  ~Semaphore() { sem_destroy(&semaphore_); }

  void Post() { sem_post(&semaphore_); }
  // Returns after a post, or after `timeout`.
  void WaitFor(Seconds timeout);

 private:
  sem_t semaphore_;
};

}  // namespace metamorph::internal

#endif  // METAMORPH_SRC_EXECUTION_POSIX_H_
