#include "shell/error.h"

#include <boost/core/demangle.hpp>
#include <new>
#include <typeinfo>

#include "metamorph/internal/print.h"

namespace metamorph::internal {

void ThrowError(ErrorCode code, std::vector<ErrorValue> values) {
  throw CheckException({code, std::move(values)});
}

void ThrowUsageError(const std::string& message) {
  ThrowError(ErrorCode::kIntegrationError, {message});
}

void ThrowClaimError(ErrorCode code, const ClaimEntry& entry,
                     std::vector<ErrorValue> further_values) {
  further_values.insert(further_values.begin(), entry.name);
  throw CheckException({code, std::move(further_values), Stage::kCheck, entry.arm_index});
}

CheckError GetCurrentError(Stage stage) {
  const auto make_error = [stage](std::string type, std::string_view message) {
    return CheckError{ErrorCode::kException, {std::move(type), TruncateText(message)}, stage};
  };
  try {
    throw;
  } catch (const CheckException& exception) {
    return exception.error();
  } catch (const std::bad_alloc&) {
    return {ErrorCode::kOutOfMemory, {}, stage};
  } catch (const std::exception& exception) {
    return make_error(boost::core::demangle(typeid(exception).name()), exception.what());
  } catch (const std::string& message) {
    return make_error("a string", message);
  } catch (std::string_view message) {
    return make_error("a string", message);
  } catch (const char* message) {
    return make_error("a string", message == nullptr ? "" : message);
  } catch (...) {
    return {ErrorCode::kUnknownException, {}, stage};
  }
}

}  // namespace metamorph::internal
