// What the images that the program has loaded so far are for.
#pragma once

#include <optional>
#include <string>

namespace cohort::runtime {

/// The --gpu values of those of one format, with commas between. Nothing if there is no such image.
std::optional<std::string> architectures_of_images(const char* format);

}  // namespace cohort::runtime
