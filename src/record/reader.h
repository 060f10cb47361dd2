#ifndef METAMORPH_SRC_RECORD_READER_H_
#define METAMORPH_SRC_RECORD_READER_H_

#include <filesystem>

#include "record/record.h"

namespace metamorph::records {

// Throws a std::exception that states the defect if `file` is not a record of a supported format.
// From a truncated file it recovers every complete assertion and field, and sets `is_truncated`.
Record ReadRecord(const std::filesystem::path& file);

}  // namespace metamorph::records

#endif  // METAMORPH_SRC_RECORD_READER_H_
