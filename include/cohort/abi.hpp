// All that the headers, the plugin and the runtime share: records, symbols and the texts of annotations.
// Each of the three includes this file, which includes nothing else of Cohort.
#pragma once

#include <cstddef>
#include <cstdint>

// Raise it in a release that changes any of them. The build reads it here, for the runtime's soname.
#define COHORT_ABI 2

#if defined(COHORT_WITH_PLUGIN) && COHORT_WITH_PLUGIN != COHORT_ABI
#error "These headers are of another release of Cohort than this cohort++. Remove the -I that finds them"
#endif

// The plugin knows nothing in the headers by its C++ name, unless this file declares it. It goes by these
// annotations, so anything else may be renamed or moved.

/// On a function. Its argument is a kernel_demands, for each kernel that leads to the function.
#define COHORT_DEMANDS_ANNOTATION "cohort.demands"
#define COHORT_ROLE_ANNOTATION "cohort.role"
#define COHORT_MARKER_ANNOTATION "cohort.marker"
#define COHORT_ASSEMBLY_ANNOTATION "cohort.assembly"

#ifdef COHORT_WITH_PLUGIN
#define COHORT_ANNOTATE(attribute, text, value) [[clang::attribute(text, ::cohort::target::value)]]
#else
#define COHORT_ANNOTATE(attribute, text, value)
#endif

/// Before a declaration, or after the name of an alias.
#define COHORT_ROLE(name) COHORT_ANNOTATE(annotate, COHORT_ROLE_ANNOTATION, role::name)
/// After the type of a member. An annotation of the member itself would hinder the optimiser at each access.
#define COHORT_MEMBER_ROLE(name) COHORT_ANNOTATE(annotate_type, COHORT_ROLE_ANNOTATION, role::name)
/// Before the declaration of a marker of the CPU's vector code.
#define COHORT_MARKER(name) COHORT_ANNOTATE(annotate, COHORT_MARKER_ANNOTATION, marker_kind::name)
/// Before a function. It holds for all the assembly in that function's own body, or if it has none, for its
/// calls.
#define COHORT_ASSEMBLY(name) COHORT_ANNOTATE(annotate, COHORT_ASSEMBLY_ANNOTATION, assembly_role::name)

// clang emits no annotation for a variable of another file. So these two go by their symbols.

/// The ABI tag of the class device_global, which gets into the symbol of each such variable.
#define COHORT_DEVICE_GLOBAL_TAG "cohort_device_global"
/// The asm label of what a CPU's worker thread knows about its work-item.
#define COHORT_WORKER_SYMBOL "__cohort_worker"

namespace cohort::runtime {
class timeline_recorder;
}

namespace cohort::target {

inline constexpr unsigned abi_version = COHORT_ABI;

inline constexpr std::uint32_t max_work_group_size = 1024;

/// Operators that a target may have an instruction for.
enum class operation {
  other,
  plus,
  multiplies,
  minimum,
  maximum,
  bit_and,
  bit_or,
  bit_xor,
  logical_and,
  logical_or
};

/// What each member gets of a fold: a reduction, or one of the scans.
enum class fold_kind { total, inclusive, exclusive };

// Roles

enum class role {
  none,
  kernel_record,
  variable_key,  ///< (variable): becomes a number for it, the same in every compiler pass and never zero.

  // The members of a kernel's entry, by which the front end pairs the kernels of two compiler passes.
  kernel_name,
  entry_without_name,
  entry_without_code,
  users_kernel,  ///< The member in which an entry, or any other wrapper, keeps the kernel.

  // Exact tangles.
  start_tangle,   ///< (): its caller runs one work-item.
  tracked_lanes,  ///< (vote): becomes the mask of the lanes that have come the same way.

  // How far a work-item has come, on the CPU. The plugin replaces each call that it can follow from a kernel.
  stage,           ///< (): 1, plus the sub-group shuffles on the longest way here that repeats no loop.
  shuffle_stage,   ///< (): the same, and it counts as one of those shuffles.
  innermost_loop,  ///< (): the running_loop, or null.

  // On a GPU. The plugin replaces each call.
  launch_info,    ///< (): the address of the kernel's first parameter.
  replicate,      ///< (group_code, context, barrier, is_leader): true if every work-item has run that code.
  run_own_share,  ///< (task, context): true if it has, which is so within replicated code.
  lead,           ///< (leader, context): calls the leader of a hierarchical kernel's work-group.
  task_number,    ///< (task): a number for it, counting from 1.
  run_task,       ///< (number, context)

  // In SPIR-V. target/spirv/ has the parameters of each.
  stop,            ///< Waits for other work-items. Every collective comes down to this.
  at_once,         ///< One form of a stop.
  take_turn,       ///< The other.
  is_flat,         ///< (): whether the runtime launches each work-group as one row.
  is_in_step,      ///< (): whether lanes meet at once, and take no turns.
  is_on_cpu,       ///< (): the kernel is compiled once for each answer.
  lane_query,      ///< Its answer is right only in a flat launch.
  group_query,     ///< Answers alike for a whole work-group.
  require_aspect,  ///< (name): the kernel is refused on a device that lacks it.

  // The CPU's runtime.
  meeting,            ///< Waits for other work-items. Every collective comes down to one of these.
  converge,           ///< Tells which lanes are together, and waits for none that could be waiting.
  work_group_query,   ///< Answers alike for a whole work-group.
  work_group_memory,  ///< The same, and its answer is the address of local memory.
  cluster_query,      ///< Answers for an address of local memory.
  refuse,             ///< Ends the launch.
  external,           ///< A SYCL_EXTERNAL function.
  checks_are_on,      ///< (): the same for the whole process.
  subscript,          ///< An accessor's operator[].
  index_check,        ///< (index, extent, ...): only a subscript calls it.
  argument_check,     ///< The checker tests an argument of a collective.
};

/// target/cpu/markers.hpp has their meanings.
enum class marker_kind {
  none,
  is_vector_code,
  lane_count,
  is_sub_group,
  stays_in_row,
  is_regular,
  stays_in_range_row,
  begin_work_item,
  first_item,
  lane,
  constant,
  active_lanes,
  from_any_call,
  lane_barrier,
  ballot,
  shuffle,
  fold,
  meet_lanes,
  stop,
  in_turn,

  // The plugin's steps leave these for each other.
  frame,    ///< (): the vector's memory.
  save,     ///< (slot, value): for a later region.
  restore,  ///< (slot)
  leave,    ///< (stop): ends the region. Stop 0 stands for a return.
};

/// What a piece of a GPU's assembly does.
enum class assembly_role {
  none,          ///< It is left as clang makes it: a collective that may do anything.
  plain,         ///< Arithmetic, which involves no other lane.
  pinned,        ///< Stays in its place, but touches no memory, waits for nobody, and is right in any copy.
  lanes,         ///< Touches no memory, and is right in any copy, since it names the lanes that it waits for.
  lane_barrier,  ///< A barrier of the lanes in its operand.
  order,         ///< Likewise, but needed only for the order that it gives to memory accesses.
  group_barrier,  ///< A barrier of the work-group.
  group_vote,     ///< Likewise, with a result that does not come from memory.
  atomic,         ///< One instruction whose first input is a generic address.
  give_up,        ///< Ends the caller after a fault, when results no longer matter.
  at_start,       ///< Under all_come, with constant operands: it runs once, as the kernel starts.

  // Clusters.
  cluster_barrier,  ///< A half of it, which finds its members wherever they call it.
  neighbour,        ///< Gives the program an address in another work-group's local memory.
  mail,             ///< A step of a collective, which touches only that collective's own memory.
  mail_round,       ///< Under all_come: how many of these the caller has passed.
  cluster_order,    ///< A fence that is needed only for the order that it gives to the program's accesses.

  // Asynchronous copies.
  async_copy,   ///< Reads global memory, and writes local memory.
  end_batch,    ///< The caller's copies since the last are one batch.
  batch_count,  ///< How many the caller has ended, or 0 unless the plugin answers it.

  // The queries of target/proofs.hpp. Each gives 0 unless the plugin answers it.
  all_come,
  in_step,
  none_short,
};

// Images

/// The tags of images. Each module has its own copy of the text, so compare that and not the address.
namespace image_format {
inline constexpr const char* cuda_fatbin = "cuda-fatbin";
inline constexpr const char* spirv_units = "spirv-units";
}  // namespace image_format

/// A device_global that an image uses.
struct image_variable {
  const char* slot;  ///< The image's constant that must point to the device's copy.
  const void* on_host;
  std::size_t bytes;
};

/// An image's code for one architecture, as text that the runtime can compile again.
struct image_source {
  const char* architecture;
  const char* digest;    ///< Differs for any other text.
  const char* deflated;  ///< In zlib's format.
  std::size_t deflated_bytes;
  std::size_t text_bytes;
};

/// Each kernel of NVIDIA's code for this architecture or a later one begins by waiting for its predecessor.
inline constexpr int first_architecture_to_start_early = 90;

/// The kernels, or the SYCL_EXTERNAL functions, of one source file, in a format that a back end loads.
struct image {
  const char* format;
  const void* data = nullptr;
  std::size_t size = 0;
  const char* architectures = "";  ///< As given to --gpu, with commas between.
  /// Those that define what it calls, up to a null one. Null for none.
  const image* const* needed = nullptr;
  const image_variable* variables = nullptr;  ///< Up to a null slot. Null for none.
  bool has_unbounded_stack = false;           ///< No bound on the stack of its kernels is known.
  const image_source* sources = nullptr;      ///< Up to a null architecture. Null for none.
};

/// The plugin has each object file call this before main, for each of its images.
extern "C" void __cohort_register_image(const image* embedded);

/// The one member of a class whose variables each stand for a T in every work-group's local memory. The
/// plugin knows them by the name of this type, and makes those of a block static.
template <class T>
struct work_group_object {
  T value;
};

/// A loop that has a shuffle of the sub-group in it. The plugin keeps this on the work-item's stack.
struct running_loop {
  const running_loop* outer;
  std::uint32_t first_stage;
  std::uint32_t turn;
};

/// Not zero on a thread that is running a kernel on the CPU. SYCL_EXTERNAL functions ask it.
extern "C" int __cohort_is_in_kernel();

// SPIR-V

/// Begins the symbol of each function that the driver supplies, until the plugin takes it off. A program may
/// have a function of its own with the rest of that symbol.
#define COHORT_SPIRV_PREFIX "__cohort_spirv."

namespace spirv {

enum class stop_kind : std::uint32_t {
  // Of the work-group.
  barrier,
  roll_call,
  any,
  // Of lanes.
  ballot,
  shuffle,
  lane_barrier,
  converge,
  // Only the plugin makes these.
  yield,
  end
};

/// Where a work-item leaves word that it has failed. It is in the host's memory.
struct fault_report {
  const void* kernel;
  std::uint64_t message;  ///< The key of one in the image, or one of the two below.
};
inline constexpr std::uint64_t no_fault = 0;
inline constexpr std::uint64_t root_sync_missing = 1;

/// A kernel's first parameter starts with this.
struct fault_channel {
  fault_report* report;
  const void* kernel;
};

/// The ids of specialization constants. The addresses of a unit's slots follow.
inline constexpr std::uint32_t lanes_constant = 0;
inline constexpr std::uint32_t is_cpu_constant = 1;
inline constexpr std::uint32_t id_bound_constant = 2;  ///< Every global id is below it.
inline constexpr std::uint32_t first_slot_constant = 3;

/// An image is a run of facts: each a word with its kind, a word with its size, and its bytes, padded to a
/// word. A *unit* is a kernel or a SYCL_EXTERNAL function, with a module of its own.
enum class fact : std::uint32_t {
  unit = 1,  ///< Its symbol. The facts up to the next are about it.
  code,
  refusal,  ///< In place of the code. It follows "it".
  only_for_cpu,
  only_for_gpu,
  aspect,   ///< The name of one that it needs.
  needs,    ///< The symbol of a unit that it calls.
  slot,     ///< The name of an image_variable.
  message,  ///< Its key, and its text.
  is_flat,
  has_fast_math,
  meets_work_group,        ///< So all of a work-group must call it.
  meets_lanes,             ///< So lanes must call it in step.
  parts_work_group,        ///< It calls another unit where some work-items may not.
  parts_lanes,             ///< It calls one where lanes may be out of step.
  has_captures_in_memory,  ///< Its second parameter is their address.
};

}  // namespace spirv

// The CPU's vector code
//
// The work-items of a work-group are cut into vectors. The kernel is cut into regions, each of which leads
// from one stop of the whole work-group to the next ones.

/// Computes a collective for everyone, once all have come. A work-item that is absent has a null request.
using resolver = void (*)(void* const* requests, std::uint32_t count);

enum class stop_kind : std::uint32_t;

struct vector_state {
  std::uint64_t lanes;  ///< Those that have not returned.
  std::uint32_t first;  ///< The local linear id of lane 0.
  std::uint32_t stop;   ///< Where they wait. Stop 0 is the kernel's start.
};

/// Takes each vector that has lanes left to its next stop. Returns a bit for each stop that was reached, and
/// bit 0 if a work-item returned. The vectors' frames follow each other.
using region_function = std::uint64_t (*)(const void* entry, vector_state* first, vector_state* end,
                                          std::byte* frames);

inline constexpr std::uint32_t max_compiled_stops = 64;
inline constexpr std::size_t frame_alignment = 128;

struct compiled_stop {
  region_function resume;
  resolver resolve;
  const void* site;  ///< The bits of a call_site. Null unless that is a constant.
  stop_kind kind;
};

/// One form of the kernel. The first that suits a launch runs it, or else fibers do.
struct compiled_kernel {
  const compiled_kernel* next;
  const compiled_stop* stops;
  std::uint32_t frame_bytes;  ///< For a vector's private arrays, and the values that outlive a region.
  std::uint32_t lanes;
  bool is_sub_group;  ///< These three are as in target/cpu/markers.hpp.
  bool stays_in_row;
  bool is_regular;
  bool needs_avx2;  ///< And the rest of x86-64-v3, which the program was not built for.
  bool stays_in_range_row;
  bool is_optional;  ///< The kernel has no collective. If few lanes would be filled, a plain loop is faster.
  bool is_screen;    ///< It was built with --check.
  bool keeps_rules;  ///< COHORT_CHECK=1 could find no misused collective, no bad index and no spin in it.
  /// One for each function of another file that it calls. It can run only if none is null.
  std::uint16_t voucher_count;
  const void* const* vouchers;
};

namespace scheduler {

// The plugin writes the calls of these. Arrays are by lane, and hold only what the `arrived` put there.

/// Resolves the requests of each set of members.
extern "C" void __cohort_resolve_lanes(std::uint64_t arrived, const std::uint64_t* members,
                                       void* const* requests, resolver resolve);

/// For a collective that some members may be `away` from. It goes on without them, which is right if they
/// return. If they come to meet those who did not wait, the launch ends with a report. `awaited` is the
/// result of the region's last call, or 0: the lanes that were not waited for. A work-group's stop has no
/// `members`.
extern "C" std::uint64_t __cohort_note_absence(std::uint64_t arrived, const std::uint64_t* members,
                                               std::uint64_t away, std::uint64_t awaited,
                                               std::uint32_t first_item);

/// Under --check, before each access. Neither returns if it is in doubt. `first` is where lane 0's would be.
extern "C" void __cohort_screen_row(const std::byte* first, std::ptrdiff_t stride, std::uint64_t lanes,
                                    std::uint32_t first_item, std::size_t bytes, int writes);
extern "C" void __cohort_screen_lanes(const std::uintptr_t* addresses, std::uint64_t lanes,
                                      std::uint32_t first_item, std::size_t bytes, int writes);

}  // namespace scheduler

// Kernels

/// A run of a kernel object's bytes, where a device's compiler pass has laid the object out otherwise than
/// the host's. The last of a list has no bytes, and its `to` is the size of the device's object.
struct capture_move {
  std::size_t from;
  std::size_t to;
  std::size_t bytes;
};

/// Where a pointer lies in a device's kernel object.
struct captured_pointer {
  enum class use : std::uint32_t { none, only_read, written };
  std::uint32_t offset;
  use kind;
};

/// A kernel's *disjoint twin* has this after its symbol. It gives the same results sooner, provided that no
/// pointer that is only read leads to the same allocation as a written one.
inline constexpr const char* disjoint_suffix = "_disjoint";
inline constexpr std::size_t max_written_pointers = 32;

/// A value that a device's code reads at a fixed place in the kernel's parameters.
struct launch_value {
  enum class kind : std::uint32_t { integer, pointer, other };  ///< By how much it helps to know one.
  kind type;
  std::uint32_t parameter;  ///< 0 for the launch_info, and 1 for the kernel object.
  std::uint32_t offset;
  std::uint32_t bytes;  ///< At most 8.
};
inline constexpr std::size_t max_launch_values = 58;

/// A kernel's code in one image.
struct kernel_code {
  kernel_code* next = nullptr;
  const target::image* image = nullptr;
  const char* symbol = nullptr;
  const capture_move* captures = nullptr;    ///< Null if the host's object can be passed as it is.
  void* loaded = nullptr;                    ///< The cache of the back end that takes the image's format.
  void (*run)(const void* entry) = nullptr;  ///< For code that the host's compiler made, which has no symbol.
  /// What its own compiler pass saw required, or zero. If negative, the kernel's record has it.
  std::int64_t sub_group_size = -1;
  /// Null unless it has a disjoint twin. The written ones come first, and one that has no use ends the list.
  const captured_pointer* pointers = nullptr;
  /// Null unless it may be compiled again at run time. One that has no bytes ends the list.
  const launch_value* values = nullptr;
};

/// What a kernel demands of a device and of a launch. Zero means no demand.
struct kernel_demands {
  std::uint32_t sub_group_size;
  std::size_t work_group_size[3];  ///< Fastest axis first.
  std::uint64_t aspects;           ///< A bit for each.
  bool root_sync;
  bool clusters;
};

/// One for each kernel in a module.
struct kernel_record {
  const char* (*signature)() = nullptr;             ///< A function signature with the kernel's name in it.
  void (*run_on_cpu)(const void* entry) = nullptr;  ///< Null if the kernel has no code for the CPU.
  const compiled_kernel* compiled = nullptr;        ///< The CPU's vector code. The plugin sets it.
  kernel_code* code = nullptr;  ///< The plugin puts a node in front for each image that has the kernel.
  runtime::timeline_recorder& (*timeline)() = nullptr;
  kernel_demands demands = {};
  std::size_t entry_bytes = 0;
  std::size_t cpu_local_bytes = 0;  ///< Of the work_group_objects that it uses. The plugin sets it.
  bool never_polls = false;         ///< So it cannot wait for another work-group. The plugin sets it.
};

/// Each module has its own. Otherwise g++ would have libraries that know nothing of each other share the
/// record of a kernel whose name they both use, and none of them could be closed.
template <class Entry>
COHORT_ROLE(kernel_record)
[[gnu::visibility("hidden")]] inline constinit kernel_record record_of = Entry::describe();

/// What a GPU's pass gives clang as the name of an entry's kernel. The front end then chooses the symbol.
template <class Entry>
struct gpu_kernel;

/// Null if no image of that format has the kernel.
inline kernel_code* find_code(const kernel_record& kernel, const char* format) {
  kernel_code* code = kernel.code;
  while (code != nullptr && __builtin_strcmp(code->image->format, format) != 0) code = code->next;
  return code;
}

}  // namespace cohort::target
