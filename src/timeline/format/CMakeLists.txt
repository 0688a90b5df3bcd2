# The timeline's writers, with the page's sources embedded in a generated header.

function(cohort_embed_timeline_page header)
  set(assets "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/page")
  # The scripts share one scope, and main.js runs last.
  set(scripts decode.js format.js labels.js culprits.js view.js layout.js raster.js plot.js tooltip.js legend.js
              comparison.js summary.js launch_list.js address.js pointer.js controls.js main.js)
  list(TRANSFORM scripts PREPEND "${assets}/")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS
               "${assets}/page.html" "${assets}/page.css" ${scripts})

  set(code "'use strict';\n")
  foreach(script IN LISTS scripts)
    file(READ "${script}" text)
    string(APPEND code "\n${text}")
  endforeach()
  file(READ "${assets}/page.css" style)
  file(READ "${assets}/page.html" page)
  string(REPLACE "<!-- style -->" "<style>\n${style}</style>" page "${page}")
  string(REPLACE "<!-- script -->" "<script>\n${code}</script>" page "${page}")

  file(CONFIGURE OUTPUT "${header}" @ONLY CONTENT [[
// Generated from src/timeline/format/page/ by src/timeline/format/CMakeLists.txt.
#pragma once

#include <string_view>

namespace cohort::timeline_data {

inline constexpr char page_text[] = R"cohort_page(@page@)cohort_page";
inline constexpr std::string_view page_template{page_text, sizeof page_text - 1};

}  // namespace cohort::timeline_data
]])
endfunction()

cohort_embed_timeline_page("${CMAKE_CURRENT_BINARY_DIR}/generated/timeline/format/page_template.hpp")
target_include_directories(cohort_objects PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/generated")
target_sources(cohort_objects PRIVATE
  chrome_trace.cpp
  describe.cpp
  names.cpp
  page.cpp
  summary.cpp
  tracks.cpp
  whole_file.cpp)
