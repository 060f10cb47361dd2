#include "data_set.h"

#include <algorithm>
#include <filesystem>
#include <map>
#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>
#include <stdexcept>

#include "csv_file.h"
#include "csv_values.h"

namespace plants {
namespace {

namespace fs = std::filesystem;

// Photos straight from a camera would fill the memory, and no identifier here needs the detail.
constexpr double kMaxSideLength = 256;
constexpr int kMinSideLength = 32;

[[noreturn]] void ThrowFileError(const fs::path& path, const std::string& message) {
  throw std::runtime_error(path.string() + " " + message);
}

// In name order, and without hidden files.
std::vector<fs::path> ListEntries(const fs::path& directory) {
  std::vector<fs::path> entries;
  for (const fs::path& path : fs::directory_iterator(directory)) {
    if (!path.filename().string().starts_with('.')) entries.push_back(path);
  }
  std::ranges::sort(entries);
  return entries;
}

// Anything that is not known to be something else must be a photo, so that none is skipped
// silently.
std::vector<fs::path> ListPhotoFiles(const fs::path& directory) {
  std::vector<fs::path> files = ListEntries(directory);
  std::erase_if(files, [](const fs::path& file) {
    constexpr const char* kNonImageExtensions[] = {".csv", ".db",  ".ini", ".json",
                                                   ".md",  ".txt", ".xmp"};
    return file.filename() == "masks.png" ||
           std::ranges::count(kNonImageExtensions, file.extension().string()) > 0;
  });
  if (files.empty()) ThrowFileError(directory, "holds no photos");
  return files;
}

cv::Mat ReadImage(const fs::path& file, cv::ImreadModes mode = cv::IMREAD_COLOR) {
  cv::Mat image = cv::imread(file.string(), mode);
  if (image.empty()) ThrowFileError(file, "cannot be read as an image");
  return image;
}

cv::Mat DownscaleImage(const cv::Mat& image) {
  const double scale = kMaxSideLength / std::max(image.cols, image.rows);
  if (scale >= 1) return image;
  cv::Mat downscaled;
  cv::resize(image, downscaled, {}, scale, scale, cv::INTER_AREA);
  return downscaled;
}

// Maps a photo's path to the name of its leaf.
std::map<fs::path, std::string> ReadIndex(const fs::path& directory) {
  if (!fs::exists(directory / "index.csv")) return {};
  csv::File index = csv::ReadFile((directory / "index.csv").string());
  const auto header = std::ranges::find_if(index.rows, [&](const csv::Row& row) {
    return index.FindColumn(row, "file") && index.FindColumn(row, "leaf");
  });
  if (header == index.rows.end()) index.ThrowError("no row has the headings 'file' and 'leaf'");
  const std::size_t file_column = *index.FindColumn(*header, "file");
  const std::size_t leaf_column = *index.FindColumn(*header, "leaf");
  const std::size_t column_count = header->cells.size();
  index.rows.erase(index.rows.begin(), header + 1);
  for (csv::Row& row : index.rows) row.cells.resize(column_count);

  const std::vector<std::string> names =
      csv::ReadCategories(index, leaf_column, false, "use one spelling for each leaf");
  if (names.empty()) index.ThrowError("no photo is listed");
  const auto is_number = [](const std::string& name) {
    return csv::ParseAnyNumber(name).has_value();
  };
  const bool are_leaves_numbered = 2 * std::ranges::count_if(names, is_number) > std::ssize(names);
  std::map<fs::path, std::string> leaves;
  for (std::size_t i = 0; i < names.size(); ++i) {
    auto& [line, cells] = index.rows[i];
    std::string& file = cells[file_column];
    std::ranges::replace(file, '\\', '/');
    const fs::path photo = (directory / file).lexically_normal();
    if (!fs::is_regular_file(photo)) index.ThrowError(line, "there is no file '" + file + "'");
    if (names[i].empty()) index.ThrowError(line, "column 'leaf' is empty");
    if (are_leaves_numbered && !is_number(names[i])) {
      index.ThrowError(line, "column 'leaf' holds '" + names[i] + "', but most rows hold a number");
    }
    if (leaves.try_emplace(photo, names[i]).first->second != names[i]) {
      index.ThrowError(line, "'" + file + "' is already listed with another leaf");
    }
  }
  return leaves;
}

// The photos of one species, by leaf, in the order of their files.
std::vector<std::vector<Photo>> ReadSpecies(const fs::path& directory,
                                            const std::map<fs::path, std::string>& index) {
  const fs::path mask_file = directory / "masks.png";
  const cv::Mat masks =
      fs::exists(mask_file) ? ReadImage(mask_file, cv::IMREAD_GRAYSCALE) : cv::Mat();
  int top = 0;
  std::vector<std::vector<Photo>> leaves;
  std::map<std::string, std::size_t> leaf_indices;
  for (const fs::path& file : ListPhotoFiles(directory)) {
    const cv::Mat image = ReadImage(file);
    Photo photo{DownscaleImage(image), directory.filename().string()};
    if (std::min(photo.image.cols, photo.image.rows) < kMinSideLength) {
      ThrowFileError(file, "is too small or too narrow to show a leaf");
    }
    if (!masks.empty()) {
      if (masks.cols != image.cols || masks.rows < top + image.rows) {
        ThrowFileError(mask_file, "has no mask of the size of " + file.string());
      }
      photo.mask = DownscaleImage(masks.rowRange(top, top + image.rows)) > 127;
      top += image.rows;
    }
    const auto listed = index.find(file.lexically_normal());
    const std::string leaf = listed == index.end() ? file.string() : listed->second;
    const auto [entry, is_new] = leaf_indices.try_emplace(leaf, leaves.size());
    if (is_new) leaves.emplace_back();
    leaves[entry->second].push_back(std::move(photo));
  }
  if (top != masks.rows) ThrowFileError(mask_file, "has more masks than there are photos");
  if (leaves.size() < 3)
    ThrowFileError(directory, "needs photos of three leaves: two for training, one for testing");
  return leaves;
}

}  // namespace

void DataSet::AddLeaf(int leaf_index, const std::vector<Photo>& views) {
  for (const Photo& view : views) {
    Photo& added = (leaf_index % 3 == 2 ? test : training).emplace_back(view);
    for (const Photo& other : views) {
      if (&other != &view) added.views.push_back(other.image);
    }
  }
}

int DataSet::GetMinOtherViewCount() const {
  if (test.empty()) return 0;
  const auto views = [](const Photo& photo) { return static_cast<int>(photo.views.size()); };
  return views(*std::ranges::min_element(test, {}, views));
}

DataSet ReadPhotos(const std::string& directory) {
  if (!fs::is_directory(directory)) ThrowFileError(directory, "is not a directory");
  const std::map<fs::path, std::string> index = ReadIndex(directory);
  DataSet data_set;
  int species = 0;
  for (const fs::path& entry : ListEntries(directory)) {
    if (!fs::is_directory(entry)) continue;
    if (entry.filename() == "_backgrounds") {
      for (const fs::path& file : ListPhotoFiles(entry)) {
        data_set.backgrounds.push_back(DownscaleImage(ReadImage(file)));
      }
    } else if (!entry.filename().string().starts_with('_')) {
      int leaf_index = 0;
      for (const auto& views : ReadSpecies(entry, index)) data_set.AddLeaf(leaf_index++, views);
      ++species;
    }
  }
  if (species < 2)
    ThrowFileError(directory, "needs a directory of photos for each of two or more species");
  if (data_set.backgrounds.empty()) data_set.backgrounds = GenerateBackgrounds();
  return data_set;
}

}  // namespace plants
