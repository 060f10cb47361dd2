// Prints the study for a directory of photos, or else for synthetic leaves.

#include <exception>
#include <iostream>
#include <string>

#include "guo_study.h"

int main(int argc, char** argv) try {
  const std::string directory = argc > 1 ? argv[1] : "";
  if (argc > 2 || directory.starts_with('-')) {
    std::cout << "usage: study_plants [DIRECTORY]\nDIRECTORY has one directory of photos for each "
                 "species.\n";
    return directory == "--help" || directory == "-h" ? 0 : 2;
  }
  const plants::DataSet photos =
      argc > 1 ? plants::ReadPhotos(directory) : plants::GenerateLeaves();
  std::cout << "Training on " << photos.training.size() << " photos\n";
  std::cout << MakeGuoStudy(photos).Run(metamorph::InputsIn(photos.test));
} catch (const std::exception& error) {
  std::cerr << "error: " << error.what() << '\n';
  return 1;
}
