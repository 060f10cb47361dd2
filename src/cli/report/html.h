#ifndef METAMORPH_SRC_CLI_REPORT_HTML_H_
#define METAMORPH_SRC_CLI_REPORT_HTML_H_

#include <cstddef>
#include <string>
#include <string_view>

namespace metamorph::report {

// An HTML builder. Only character arrays, that is literals, are appended verbatim. All other text
// is escaped, so user text cannot become markup by accident.
class Html {
 public:
  template <std::size_t kSize>
  Html& operator<<(const char (&literal)[kSize]) {
    markup_ += literal;
    return *this;
  }
  Html& operator<<(std::string_view text);
  Html& operator<<(const Html& other);
  // Writes one decimal place.
  Html& operator<<(double coordinate);

  const std::string& str() const { return markup_; }

 private:
  std::string markup_;
};

}  // namespace metamorph::report

#endif  // METAMORPH_SRC_CLI_REPORT_HTML_H_
