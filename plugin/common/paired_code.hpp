// What the front end has found out about a kernel's code for one target. It travels to the pass that embeds
// the image as an annotation of the kernel's record: "cohort.code TARGET SYMBOL", and three numbers for each
// move. It is all text, since clang takes two lists of arguments for the same if their hashes are.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <cohort/abi.hpp>
#include <sstream>
#include <string>
#include <vector>

namespace cohort::plugin {

struct paired_code {
  std::string symbol;
  std::vector<target::capture_move> moves;  ///< None, or a whole list.

  static std::string annotation_for(llvm::StringRef triple) { return "cohort.code " + triple.str(); }

  std::string as_annotation(llvm::StringRef triple) const {
    std::ostringstream text;
    text << annotation_for(triple) << ' ' << symbol;
    for (const target::capture_move& each : moves)
      text << ' ' << each.from << ' ' << each.to << ' ' << each.bytes;
    return text.str();
  }

  /// `words` are those after the target.
  static paired_code read(llvm::StringRef words) {
    paired_code code;
    std::istringstream text(words.str());
    text >> code.symbol;
    for (target::capture_move each{}; text >> each.from >> each.to >> each.bytes;) code.moves.push_back(each);
    return code;
  }
};

}  // namespace cohort::plugin
