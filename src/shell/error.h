#ifndef METAMORPH_SRC_SHELL_ERROR_H_
#define METAMORPH_SRC_SHELL_ERROR_H_

// Propagates a CheckError as an exception.

#include <exception>
#include <utility>

#include "metamorph/internal/error.h"
#include "metamorph/internal/plan.h"

namespace metamorph::internal {

class CheckException : public std::exception {
 public:
  explicit CheckException(CheckError error) : error_(std::move(error)) {}

  const CheckError& error() const { return error_; }
  const char* what() const noexcept override { return "metamorph check error"; }

 private:
  CheckError error_;
};

// Ends the check with an error about one claim, whose name is the first value.
[[noreturn]] void ThrowClaimError(ErrorCode code, const ClaimEntry& entry,
                                  std::vector<ErrorValue> further_values = {});

// The exception being handled, as an error that occurred in `stage`.
CheckError GetCurrentError(Stage stage);

}  // namespace metamorph::internal

#endif  // METAMORPH_SRC_SHELL_ERROR_H_
