// The plugin's passes. Each is one function, in a file of its own.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringRef.h>

#include <cohort/abi.hpp>
#include <memory>
#include <string>
#include <vector>

namespace llvm {
class CallBase;
class CallInst;
class Constant;
class Function;
class GlobalVariable;
class Instruction;
class IRBuilderBase;
class Module;
class Type;
class Value;
}  // namespace llvm

namespace cohort::plugin {

/// Both compiler passes: moves what the front end made of a kernel's attributes into the kernel's record.
void apply_kernel_attributes(llvm::Module& module);
bool is_kernel_record(const llvm::GlobalVariable& variable);
inline constexpr llvm::StringLiteral demands_annotation = COHORT_DEMANDS_ANNOTATION;

/// Both compiler passes, on clang's own code: has each work-item that can reach a tangle carry its mask.
void track_tangles(llvm::Module& module);
inline constexpr llvm::StringLiteral tangle_query_prefix = "_ZN6cohort6detail13tracked_lanesE";

// The GPU's compiler pass runs these in order, before any optimisation.

/// Marks the SYCL_EXTERNAL functions that the image is to export or import. It exports them only if the file
/// has no kernels, or if the driver asks for the functions alone.
void mark_external_functions(llvm::Module& module, bool wants_functions_alone);
bool is_external(const llvm::Function& function);
inline constexpr llvm::StringLiteral external_mark = "cohort-external";
inline constexpr llvm::StringLiteral external_annotation = "cohort.external";

/// Reaches each device_global through a constant, its slot, which the runtime sets when it loads the image.
void redirect_device_globals(llvm::Module& module);
/// The variable's symbol, or nothing if `slot` names no slot.
llvm::StringRef variable_of_slot(llvm::StringRef slot);

/// Leaves only kernels, exports and what they reach. It drops exception handling, which nothing on a GPU can
/// trigger.
void isolate_kernels(llvm::Module& module);
void drop_unreached(llvm::Module& module);

/// Makes each throw a fault with a message.
void trap_throws(llvm::Module& module);
/// Ends the block before `place` with a fault, and prints the message with the line.
void fail_at(llvm::Instruction& place, const std::string& message);
/// Calls the driver's form of __assert_fail.
llvm::Value* fail_assertion(llvm::IRBuilderBase& builder, llvm::ArrayRef<llvm::Value*> as_for_glibc);

/// Makes each `goto *` a switch.
void lower_computed_gotos(llvm::Module& module);

/// Makes each call through a pointer a choice among direct calls, unless it cannot work.
void resolve_indirect_calls(llvm::Module& module);
bool is_pointed_to(const llvm::Function& function);
bool is_virtual(const llvm::CallBase& call);
bool calls_captured_pointer(const llvm::CallBase& call);
/// Calls the candidate if the pointer is its address. `call` is left for any other.
void try_direct_call(llvm::CallBase& call, llvm::Function& candidate);

/// Lets the work-items of a hierarchical kernel reach the variables of the one that leads them.
void share_group_scope(llvm::Module& module);

/// Points calls of the C library at libdevice, or at the driver's printf and assert.
void map_library_calls(llvm::Module& module, llvm::StringRef libdevice_path);

/// Gives memchr, memcmp, strcmp and strlen a body.
void define_string_functions(llvm::Module& module);

/// Reports what a kernel reaches that a GPU cannot run, with the calls that lead there.
void reject_unsupported(llvm::Module& module);
bool is_wide_real(const llvm::Type& type);

/// Converts between reals and 128-bit integers with 64-bit instructions.
void lower_wide_conversions(llvm::Module& module);

/// Gives the language's own atomics their order and scope, and lets them take a private address.
void lower_native_atomics(llvm::Module& module);

/// Hands the kernel's launch_info parameter down to every function that asks for it.
void pass_launch_info(llvm::Module& module);
llvm::SmallVector<llvm::CallInst*> calls_of(llvm::Function& function);

/// Has Cohort's own functions inlined, except at -O0.
void inline_library(llvm::Module& module);
bool is_cohort_function(const llvm::Function& function);
/// Cohort's or the standard library's.
bool is_library_function(const llvm::Function& function);

/// clang takes all assembly for a collective. This lets lane ids and bit searches move like other arithmetic.
void free_plain_assembly(llvm::Module& module);

/// After inlining: tells each atomic whether its address is private, where that is known.
void answer_private_tests(llvm::Module& module);

/// After inlining: tells each collective what can be proved about the work-items that come to it.
void answer_questions(llvm::Module& module);

/// Then takes the collectives' memory ordering out of loops that touch no memory.
void hoist_memory_order(llvm::Module& module);

/// Around the late loop passes: lets them copy collectives that name their members.
void allow_unrolling(llvm::Module& module);
void end_unrolling(llvm::Module& module);

/// After optimisation: reports what is beyond PTX, such as too much static local memory.
void reject_excess(llvm::Module& module);

/// After optimisation: has an atomic name the address space that its operand is known to be in.
void name_address_spaces(llvm::Module& module);

/// After optimisation: keeps ptxas from converting a floating-point value whose bits are stored.
void protect_float_bits(llvm::Module& module);

/// After optimisation: tells the runtime if ptxas cannot know how much stack the image's kernels need.
void mark_unbounded_stack(llvm::Module& module);

/// Then appends to the image's manifest, which has the host's names.
void write_manifest(llvm::Module& module, llvm::StringRef path);

/// Last of all: gives each symbol but the kernels a name that PTX allows, the same in every file.
void name_symbols(llvm::Module& module);
std::string ptx_name(llvm::StringRef symbol);

/// Makes a fatal error of the back end an ordinary one.
void report_back_end_failure(llvm::Module& module);

/// The CPU's compiler pass: puts the GPU's finished code into the object file. The kernels' image comes
/// first.
void embed_gpu_image(llvm::Module& module, llvm::StringRef image_path, llvm::StringRef architectures);

struct annotation {
  llvm::Value* subject;
  llvm::Constant* arguments;  ///< A structure, or null.
  llvm::StringRef rest;       ///< The words of its text after those that were asked for.
};
/// Takes those whose text starts with these words out of the module's list, where they would keep their
/// subjects alive.
std::vector<annotation> take_annotations(llvm::Module& module, llvm::StringRef wanted);

/// Copies in, as internal functions, those of `library` that `module` declares.
void link_what_is_called(llvm::Module& module, std::unique_ptr<llvm::Module> library);

inline constexpr unsigned shared_address_space = 3;
inline constexpr llvm::StringLiteral launch_info_query = "__cohort_launch_info";

}  // namespace cohort::plugin
