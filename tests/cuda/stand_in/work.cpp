// Modules, launches, streams and events. A kernel only keeps its stream busy for a while.
#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <span>
#include <sstream>

#include "call.hpp"

using namespace stand_in;

/// Only its kernels, in the order of their capture.
struct CUgraph_st {
  std::vector<std::pair<launch, std::uint64_t>> launches;  ///< With their durations.
};
struct CUgraphExec_st : CUgraph_st {};
struct CUstream_st {
  std::uint64_t busy_until = 0;
  CUgraph capture = nullptr;
};
struct CUevent_st {
  std::uint64_t time = 0;
};
struct CUfunc_st {
  CUmodule module;
  std::string symbol;
};
struct CUmod_st {
  bool is_version;
};
struct CUlinkState_st {
  char linked = 0;
};

namespace {

auto& modules = *new std::set<void*>;
/// Kept after their modules have gone, so that a late launch is seen.
auto& functions = *new std::deque<CUfunc_st>;

/// How long a call takes to reach the GPU, and an answer to come back.
constexpr std::uint64_t latency = 3000;

std::uint64_t gpu_time() {
  const machine& host = the_machine();
  const std::chrono::nanoseconds real = std::chrono::steady_clock::now().time_since_epoch();
  const auto now =
      host.virtual_time != 0 ? host.virtual_time.load() : static_cast<std::uint64_t>(real.count());
  const std::int64_t drift = std::llround(static_cast<double>(now) * (host.clock_rate - 1));
  return now + static_cast<std::uint64_t>(drift) + host.clock_lead;
}

CUresult wait_until(std::uint64_t time) {
  machine& host = the_machine();
  while (host.virtual_time != 0 && gpu_time() < time + latency)
    host.virtual_time += (time + latency - gpu_time()) / 2 + 1;
  return CUDA_SUCCESS;
}

/// Returns when the work starts.
std::uint64_t occupy(CUstream stream, std::uint64_t nanoseconds) {
  if (stream == nullptr) return gpu_time();
  const std::uint64_t start = std::max(stream->busy_until, gpu_time() + latency);
  stream->busy_until = start + nanoseconds;
  if (nanoseconds != 0) the_machine().busy_until = std::max(the_machine().busy_until, stream->busy_until);
  return start;
}

void print_captures(const std::string& symbol, void* const* parameters) {
  const char* const wanted = std::getenv("STAND_IN_CAPTURES");
  std::istringstream sizes(wanted != nullptr ? wanted : "");
  std::size_t bytes = 0;
  for (std::string listed; sizes >> listed >> bytes;) {
    if (listed != symbol) continue;
    std::fprintf(stderr, "stand-in: launch of %s with ", symbol.c_str());
    for (std::size_t i = 0; i < bytes; ++i)
      std::fprintf(stderr, "%02x", static_cast<const unsigned char*>(parameters[1])[i]);
    std::fputc('\n', stderr);
  }
}

void run(launch made, std::uint64_t nanoseconds, CUstream stream) {
  made.start = occupy(stream, nanoseconds);
  the_machine().launches.push_back(std::move(made));
}

CUresult start(CUfunction function, std::array<unsigned, 3> grid, std::array<unsigned, 3> block,
               CUstream stream, void** parameters, std::span<const CUlaunchAttribute> attributes = {}) {
  if (!modules.contains(function->module)) return CUDA_ERROR_INVALID_HANDLE;
  const bool fits = grid[0] <= INT32_MAX && grid[1] <= 65535 && grid[2] <= 65535 && block[2] <= 64 &&
                    block[0] * block[1] * block[2] <= 1024;
  if (!fits || std::ranges::min(grid) == 0) return CUDA_ERROR_INVALID_VALUE;
  print_captures(function->symbol, parameters);
  machine& host = the_machine();
  const auto* const first = static_cast<const std::byte*>(parameters[0]);
  launch made{current_ordinal,
              grid,
              block,
              std::vector(first, first + host.first_parameter_bytes),
              0,
              function->symbol,
              function->module->is_version};
  for (const CUlaunchAttribute& each : attributes) {
    made.is_cooperative |= each.id == CU_LAUNCH_ATTRIBUTE_COOPERATIVE;
    made.starts_early |= each.id == CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION;
    if (each.id == CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION)
      made.cluster = {each.value.clusterDim.x, each.value.clusterDim.y, each.value.clusterDim.z};
  }
  const std::uint64_t nanoseconds = made.is_version ? host.version_nanoseconds : host.kernel_nanoseconds;
  made.is_in_graph = stream != nullptr && stream->capture != nullptr;
  if (made.is_in_graph) {
    stream->capture->launches.emplace_back(made, nanoseconds);
  } else {
    run(made, nanoseconds, stream);
  }
  return CUDA_SUCCESS;
}

}  // namespace

CUresult cuModuleLoadData(CUmodule* module, const void* code) {
  STAND_IN_CALL(true);
  // What the compiler made at run time is a bare ELF file.
  const bool is_version = std::strncmp(static_cast<const char*>(code), "\177ELF", 4) == 0;
  if (is_version && the_machine().busy_until > gpu_time()) ++the_machine().loads_while_busy;
  modules.insert(*module = new CUmod_st{is_version});
  return answer(&the_machine().live_modules, modules.size());
}

CUresult cuModuleUnload(CUmodule module) {
  STAND_IN_CALL(true);
  if (modules.erase(module) == 0) return CUDA_ERROR_INVALID_HANDLE;
  delete module;
  return answer(&the_machine().live_modules, modules.size());
}

CUresult cuModuleGetFunction(CUfunction* function, CUmodule module, const char* symbol) {
  STAND_IN_CALL(true);
  if (!modules.contains(module)) return CUDA_ERROR_INVALID_HANDLE;
  functions.push_back({module, symbol});
  return answer(function, &functions.back());
}

CUresult cuModuleGetGlobal(CUdeviceptr*, std::size_t*, CUmodule, const char*) {
  STAND_IN_CALL(true);
  return CUDA_ERROR_NOT_FOUND;
}

CUresult cuLinkCreate(unsigned, CUjit_option*, void**, CUlinkState* state) {
  STAND_IN_CALL(true);
  return answer(state, new CUlinkState_st);
}

CUresult cuLinkAddData(CUlinkState, CUjitInputType, void*, std::size_t, const char*, unsigned, CUjit_option*,
                       void**) {
  STAND_IN_CALL(true);
  return CUDA_SUCCESS;
}

CUresult cuLinkComplete(CUlinkState state, void** image, std::size_t* bytes) {
  STAND_IN_CALL(true);
  *image = state;
  return answer(bytes, sizeof *state);
}

CUresult cuLinkDestroy(CUlinkState state) {
  STAND_IN_CALL(false);
  delete state;
  return CUDA_SUCCESS;
}

CUresult cuFuncGetAttribute(int* value, CUfunction_attribute which, CUfunction function) {
  STAND_IN_CALL(true);
  if (which == CU_FUNC_ATTRIBUTE_NUM_REGS)
    return answer(value, function->symbol.ends_with("_disjoint") ? the_machine().twin_registers : 0);
  if (which == CU_FUNC_ATTRIBUTE_PTX_VERSION) return answer(value, the_machine().loaded_architecture);
  return answer(value, which == CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK ? 1024 : 0);
}

CUresult cuFuncSetAttribute(CUfunction, CUfunction_attribute, int) {
  STAND_IN_CALL(true);
  return CUDA_SUCCESS;
}

CUresult cuOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, CUfunction function, int threads,
                                                     std::size_t) {
  STAND_IN_CALL(true);
  if (function->module->is_version && the_machine().versions_take_more_registers) threads *= 2;
  return answer(blocks, std::min(32, static_cast<int>(gpu::threads_per_multiprocessor) / threads));
}

CUresult cuOccupancyMaxPotentialClusterSize(int* blocks, CUfunction, const CUlaunchConfig* shape) {
  STAND_IN_CALL(true);
  return answer(blocks, shape->sharedMemBytes > 100'000 ? 8 : 16);
}

CUresult cuOccupancyMaxActiveClusters(int* clusters, CUfunction, const CUlaunchConfig* shape) {
  STAND_IN_CALL(true);
  return answer(clusters, gpu::multiprocessors / (shape->gridDimX * shape->gridDimY * shape->gridDimZ));
}

CUresult cuLaunchKernel(CUfunction function, unsigned x, unsigned y, unsigned z, unsigned width,
                        unsigned height, unsigned depth, unsigned, CUstream stream, void** parameters,
                        void**) {
  STAND_IN_CALL(true);
  return start(function, {x, y, z}, {width, height, depth}, stream, parameters);
}

CUresult cuLaunchKernelEx(const CUlaunchConfig* shape, CUfunction function, void** parameters, void**) {
  STAND_IN_CALL(true);
  return start(function, {shape->gridDimX, shape->gridDimY, shape->gridDimZ},
               {shape->blockDimX, shape->blockDimY, shape->blockDimZ}, shape->hStream, parameters,
               {shape->attrs, shape->numAttrs});
}

CUresult cuStreamBeginCapture(CUstream stream, CUstreamCaptureMode) {
  STAND_IN_CALL(false);
  return answer(&stream->capture, new CUgraph_st);
}

CUresult cuStreamEndCapture(CUstream stream, CUgraph* graph) {
  STAND_IN_CALL(false);
  return answer(graph, std::exchange(stream->capture, nullptr));
}

extern "C" CUresult cuStreamUpdateCaptureDependencies(CUstream, CUgraphNode*, std::size_t, unsigned) {
  STAND_IN_CALL(false);
  return CUDA_SUCCESS;
}

extern "C" CUresult cuStreamGetCaptureInfo_v2(CUstream, CUstreamCaptureStatus*, cuuint64_t*, CUgraph*,
                                              const CUgraphNode**, std::size_t* count) {
  STAND_IN_CALL(false);
  return answer(count, 0);
}

CUresult cuGraphDestroy(CUgraph graph) {
  STAND_IN_CALL(false);
  delete graph;
  return CUDA_SUCCESS;
}

CUresult cuGraphInstantiateWithFlags(CUgraphExec* made, CUgraph graph, unsigned long long) {
  STAND_IN_CALL(true);
  ++the_machine().live_graphs;
  return answer(made, new CUgraphExec_st{*graph});
}

CUresult cuGraphExecUpdate(CUgraphExec old, CUgraph graph, CUgraphExecUpdateResultInfo*) {
  STAND_IN_CALL(true);
  if (old->launches.size() != graph->launches.size()) return CUDA_ERROR_GRAPH_EXEC_UPDATE_FAILURE;
  return answer(&old->launches, graph->launches);
}

CUresult cuGraphExecDestroy(CUgraphExec graph) {
  STAND_IN_CALL(false);
  --the_machine().live_graphs;
  delete graph;
  return CUDA_SUCCESS;
}

CUresult cuGraphLaunch(CUgraphExec graph, CUstream stream) {
  STAND_IN_CALL(true);
  for (const auto& [made, nanoseconds] : graph->launches) run(made, nanoseconds, stream);
  return CUDA_SUCCESS;
}

CUresult cuStreamIsCapturing(CUstream, CUstreamCaptureStatus* status) {
  STAND_IN_CALL(false);
  return answer(status,
                the_machine().is_capturing ? CU_STREAM_CAPTURE_STATUS_ACTIVE : CU_STREAM_CAPTURE_STATUS_NONE);
}

extern "C" CUresult cuCtxRecordEvent(CUcontext, CUevent event) {
  STAND_IN_CALL(false);
  return answer(&event->time, std::max(the_machine().busy_until, gpu_time()));
}

CUresult cuStreamCreate(CUstream* stream, unsigned) {
  STAND_IN_CALL(true);
  ++the_machine().live_streams;
  return answer(stream, new CUstream_st);
}

CUresult cuStreamDestroy(CUstream stream) {
  STAND_IN_CALL(false);
  --the_machine().live_streams;
  delete stream;
  return CUDA_SUCCESS;
}

CUresult cuStreamSynchronize(CUstream stream) {
  STAND_IN_CALL(stream == nullptr);
  return wait_until(occupy(stream, 0));
}

CUresult cuStreamQuery(CUstream stream) {
  STAND_IN_CALL(false);
  const bool is_done = the_machine().virtual_time == 0 || stream->busy_until + latency <= gpu_time();
  return is_done ? CUDA_SUCCESS : CUDA_ERROR_NOT_READY;
}

CUresult cuStreamWaitEvent(CUstream stream, CUevent event, unsigned) {
  STAND_IN_CALL(false);
  if (event == nullptr) return CUDA_ERROR_INVALID_HANDLE;
  return answer(&stream->busy_until, std::max(stream->busy_until, event->time));
}

CUresult cuEventCreate(CUevent* event, unsigned) {
  STAND_IN_CALL(true);
  ++the_machine().live_events;
  return answer(event, new CUevent_st);
}

CUresult cuEventDestroy(CUevent event) {
  STAND_IN_CALL(false);
  --the_machine().live_events;
  delete event;
  return CUDA_SUCCESS;
}

CUresult cuEventRecord(CUevent event, CUstream stream) {
  STAND_IN_CALL(false);
  return answer(&event->time, occupy(stream, 0));
}

CUresult cuEventQuery(CUevent event) {
  STAND_IN_CALL(false);
  const bool is_done = the_machine().virtual_time == 0 || event->time + latency <= gpu_time();
  return is_done ? CUDA_SUCCESS : CUDA_ERROR_NOT_READY;
}

CUresult cuEventSynchronize(CUevent event) {
  STAND_IN_CALL(false);
  return wait_until(event->time);
}

extern "C" CUresult cuEventElapsedTime(float* milliseconds, CUevent from, CUevent to) {
  STAND_IN_CALL(false);
  if (the_machine().virtual_time != 0 && std::max(from->time, to->time) > gpu_time())
    return CUDA_ERROR_NOT_READY;
  return answer(milliseconds, static_cast<double>(static_cast<std::int64_t>(to->time - from->time)) / 1e6);
}
