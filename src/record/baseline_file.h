#ifndef METAMORPH_SRC_RECORD_BASELINE_FILE_H_
#define METAMORPH_SRC_RECORD_BASELINE_FILE_H_

// The file format of a baseline, which docs/distributions.md specifies.

#include <filesystem>

#include "check/baseline.h"

namespace metamorph::records {

inline constexpr int kBaselineFormatVersion = 1;

// Both throw a CheckException that names the file and the cause.
internal::Baseline ReadBaseline(const std::filesystem::path& file);
// Replaces the file atomically, and creates its directory.
void WriteBaseline(const std::filesystem::path& file, const internal::Baseline& baseline);

}  // namespace metamorph::records

#endif  // METAMORPH_SRC_RECORD_BASELINE_FILE_H_
