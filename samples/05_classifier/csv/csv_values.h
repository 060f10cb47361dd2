#ifndef METAMORPH_SAMPLES_05_CLASSIFIER_CSV_CSV_VALUES_H_
#define METAMORPH_SAMPLES_05_CLASSIFIER_CSV_CSV_VALUES_H_

// From cells to numbers and categories.

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "csv_file.h"

namespace csv {

// Parses a finite number. `decimal_mark` is '.' or ',', and the other may separate thousands.
std::optional<double> ParseNumber(std::string text, char decimal_mark);

// The same for either decimal mark, the point first.
std::optional<double> ParseAnyNumber(const std::string& text);

// The category of each row in `column`. Spellings of one integer, such as 1 and 1.0, are one
// category. Other names that differ only in case or number format are ambiguous, and throw with
// `advice` in the message. With `exact`, every spelling is a category of its own.
std::vector<std::string> ReadCategories(const File& file, std::size_t column, bool exact,
                                        const std::string& advice);

}  // namespace csv

#endif  // METAMORPH_SAMPLES_05_CLASSIFIER_CSV_CSV_VALUES_H_
