// Variables of which each work-group has its own: see target::work_group_object.
#pragma once

namespace llvm {
class Type;
}

namespace cohort::plugin {

/// Whether it is the class around a work_group_object, or an array of those.
bool is_per_work_group(const llvm::Type& type);

}  // namespace cohort::plugin
