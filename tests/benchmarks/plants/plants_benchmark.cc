// Runs on the photos in PLANT_PHOTOS_DIR, or else on drawn leaves.

#include <sys/resource.h>

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <numeric>
#include <opencv2/core.hpp>
#include <utility>
#include <vector>

#include "guo_study.h"

namespace plants {
namespace {

namespace mt = metamorph;

double GetCpuSeconds() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

double GetPeakMegabytes() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return static_cast<double>(usage.ru_maxrss) / 1024;
}

// Adds the time spent in `function` to `seconds`.
template <class Argument, class Function>
auto WrapWithTimer(Function function, double& seconds) {
  return [function = std::move(function), &seconds](Argument photo) {
    const double start = GetCpuSeconds();
    auto output = function(std::forward<Argument>(photo));
    seconds += GetCpuSeconds() - start;
    return output;
  };
}

void MeasureMemory(const DataSet& photos) {
  for (const int strengths : {6, 60, 600}) {
    std::vector<int> levels(strengths);
    std::iota(levels.begin(), levels.end(), 1);
    mt::Study<bool(Photo)> study;
    study.AddSubject("bright", [](const Photo& photo) { return photo.image.data[0] > 200; });
    study.AddRelation("lighting", mt::Sweep(mt::opencv::Brighten, levels), mt::Unchanged());
    const auto images = study.Run(mt::InputsIn(photos.test)).subjects[0].violations.total;
    const cv::Mat& image = photos.test[0].image;
    std::printf("Peak memory after %7.0f follow-up images (%6.0f MB of pixels): %.1f MB\n",
                static_cast<double>(images),
                static_cast<double>(images * image.total() * image.elemSize()) / (1 << 20),
                GetPeakMegabytes());
  }
}

// The library's overhead is the time outside the identifiers and image operations.
void MeasureOverhead(const DataSet& photos) {
  double work_seconds = 0;
  Study study;
  study.AddSubject("colour", WrapWithTimer<const Photo&>(Identifier::TrainOnColour(photos.training),
                                                         work_seconds));
  study.AddSubject("texture", WrapWithTimer<const Photo&>(
                                  Identifier::TrainOnTexture(photos.training), work_seconds));
  study.AddSubject(
      "HOG", WrapWithTimer<const Photo&>(Identifier::TrainOnHog(photos.training), work_seconds));
  for (const auto& [name, context] : MakeContexts(photos)) {
    const auto timed = [&work_seconds](const mt::opencv::Change& transformation) {
      return WrapWithTimer<Photo>(transformation, work_seconds);
    };
    study.AddRelation(name, mt::Sweep(timed, context.changes),
                      mt::Of(GetTopSpecies, mt::Unchanged()));
  }
  study.TopK(3).Truth(IsCorrect);
  const double start = GetCpuSeconds();
  const mt::StudyResult result = study.Run(mt::InputsIn(photos.test));
  const double total = GetCpuSeconds() - start;
  std::printf("The study of %.0f photos takes %.2f s of CPU; the library's overhead is %.2f%%\n",
              static_cast<double>(result.inputs), total, 100 * (total - work_seconds) / total);
}

bool MeasureThreads(const DataSet& photos) {
  const Study study = MakeGuoStudy(photos);
  const auto run = [&](int threads) {
    const auto start = std::chrono::steady_clock::now();
    auto result = study.Run(mt::InputsIn(photos.test), mt::Seed(1), mt::Threads(threads));
    return std::pair(std::chrono::duration<double>(std::chrono::steady_clock::now() - start),
                     std::move(result));
  };
  const auto [serial_seconds, serial_result] = run(1);
  const auto [parallel_seconds, parallel_result] = run(2);
  std::printf("Two threads are %.2f times as fast as one, with %s results\n",
              serial_seconds / parallel_seconds,
              serial_result == parallel_result ? "identical" : "DIFFERENT");
  return serial_result == parallel_result;
}

}  // namespace
}  // namespace plants

int main() {
  cv::setNumThreads(0);
  const char* directory = std::getenv("PLANT_PHOTOS_DIR");
  const plants::DataSet photos =
      directory != nullptr ? plants::ReadPhotos(directory) : plants::GenerateLeaves();
  plants::MeasureMemory(photos);
  plants::MeasureOverhead(photos);
  return plants::MeasureThreads(photos) ? 0 : 1;
}
