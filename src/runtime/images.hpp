// What the images that the program has loaded so far are for.
#pragma once

#include <cohort/abi.hpp>
#include <optional>
#include <string>
#include <vector>

namespace cohort::runtime {

/// The --gpu values of those of one format, with commas between. Nothing if there is no such image.
std::optional<std::string> architectures_of_images(const char* format);

/// The image first, then those that it needs, directly or not.
std::vector<const target::image*> closure_of(const target::image* image);

}  // namespace cohort::runtime
