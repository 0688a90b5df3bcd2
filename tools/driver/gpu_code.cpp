#include "gpu_code.hpp"

#include <fstream>
#include <iomanip>
#include <set>

#include "architectures.hpp"
#include "flags.hpp"
#include "manifest.hpp"
#include "process.hpp"

namespace cohort::driver {
namespace {

namespace fs = std::filesystem;

// clang's own SYCL device mode compiles just what kernels reach, with no annotations. Its driver knows only
// SPIR-V, so the target is replaced underneath it.
arguments device_mode(const std::string& architecture, const installation& tools) {
  const int number = number_of(architecture);
  arguments flags{"-fsycl", "-fsycl-device-only", "-S", "-w", "-ffp-contract=fast"};
  const char* const ptx = number > 103   ? "+ptx90"
                          : number > 90  ? "+ptx88"
                          : number == 90 ? "+ptx86"
                                         : "+ptx81";
  for (const char* const option :
       {"-triple", "nvptx64-nvidia-cuda", "-target-cpu", architecture.c_str(), "-target-feature", ptx}) {
    append(flags, {"-Xclang", option});
  }
  append(flags, {"-fpass-plugin=" + tools.plugin.string(), "-fplugin=" + tools.plugin.string(), "-mllvm",
                 "-cohort-libdevice=" + (tools.cuda / "nvvm/libdevice/libdevice.10.bc").string(),
                 // The plugin finds the end of a loop statement by its blocks' names.
                 "-fno-discard-value-names",
                 // Otherwise long double is double: structs would differ from the host's, without a word.
                 "-Xclang", "-mlong-double-128",
                 // PTX has no weak aliases.
                 "-Xclang", "-mno-constructor-aliases",
                 // Nearer to how far nvcc unrolls.
                 "-mllvm", "-unroll-partial-threshold=250",
                 // Libraries take __CUDA_ARCH__ to mean that CUDA's keywords exist.
                 "-U__CUDA_ARCH__", "-D__SYCL_CUDA_ARCH__=" + std::to_string(10 * number),
                 // Asking for remarks, though none match, keeps source lines for the plugin's errors.
                 "-Rpass=^$"});
  return flags;
}

std::string file_for(const std::string& stem, const std::string& architecture, const char* extension = "") {
  return stem + "." + architecture + extension;
}

}  // namespace

gpu_compiler::gpu_compiler(const options& given, const installation& tools, arguments architectures,
                           arguments shared, fs::path directory)
    : given_(given),
      tools_(tools),
      architectures_(std::move(architectures)),
      shared_(std::move(shared)),
      directory_(std::move(directory)) {}

arguments gpu_compiler::run() const {
  fs::remove(header_list_);
  std::string list;
  for (const std::string& each : architectures_) list += (list.empty() ? "" : ",") + each;
  // Host mode numbers lambdas as device mode does, so a kernel has one name in both passes.
  arguments flags{"-Xclang", "-fsycl-is-host", "-DCOHORT_WITH_GPU_IMAGE", "-mllvm",
                  "-cohort-gpu-architectures=" + list};
  if (given_.phase == last_phase::preprocess) flags.clear();

  for (std::size_t i = 0; i < given_.sources.size(); ++i) {
    const std::string& source = given_.sources[i];
    if (source == "-")
      throw usage_error("GPU code needs two passes over the source. Put it in a file, or use --gpu=none");
    if (given_.phase == last_phase::preprocess) {
      for (const std::string& each : architectures_)
        compile(each, {"-Xclang", "-Eonly", "-x", "c++", source, "-o", "/dev/null"});
    } else if (given_.precompiles) {
      const std::string output = given_.output.empty() ? source + ".pch" : given_.output;
      for (const std::string& each : architectures_)
        compile(each, {"-Xclang", "-emit-pch", "-x", "c++", source, "-o", file_for(output, each)});
    } else {
      const std::string name = fs::path(source).stem().string() + (i == 0 ? "" : "." + std::to_string(i));
      for (const std::string& image : build_images(source, directory_ / name))
        append(flags, {"-mllvm", "-cohort-source=" + source, "-mllvm", "-cohort-gpu-image=" + image});
    }
  }
  append(flags, dependency_flags());
  return flags;
}

arguments gpu_compiler::build_images(const std::string& source, const std::string& stem) const {
  arguments images{build_image(source, stem, {})};
  if (manifest::read(images.front()).contains(manifest::withholds))
    images.push_back(build_image(source, stem + ".external", {"-mllvm", "-cohort-functions-alone"}));
  return images;
}

std::string gpu_compiler::build_image(const std::string& source, const std::string& stem,
                                      const arguments& extra) const {
  std::string image = stem + ".fatbin";
  fs::remove(manifest::path_for(image));
  for (const std::string& architecture : architectures_) {
    arguments flags = extra;
    append(flags, {"-Xclang", "-S", "-mllvm", "-cohort-manifest=" + manifest::path_for(image), "-x", "c++",
                   source, "-o", file_for(stem, architecture, ".ptx")});
    compile(architecture, flags);
  }
  // Only an image that has to be is left for the runtime to link.
  const manifest::names_by_kind symbols = manifest::read(image);
  const bool is_relocatable = symbols.contains(manifest::defines) || symbols.contains(manifest::needs);

  arguments bundle{tools_.cuda / "bin/fatbinary", "-64", "--create=" + image};
  if (is_relocatable) append(bundle, {"--device-c", "--cmdline=--compile-only"});
  for (const std::string& architecture : architectures_) {
    const std::string ptx = file_for(stem, architecture, ".ptx");
    const std::string cubin = file_for(stem, architecture, ".cubin");
    arguments assemble{tools_.cuda / "bin/ptxas", "--gpu-name=" + architecture, ptx, "-o", cubin};
    if (given_.has_debug_info) assemble.emplace_back("-lineinfo");
    if (is_relocatable) assemble.emplace_back("--compile-only");
    append(assemble, given_.for_ptxas);
    driver::run(assemble, given_.verbose);
    const std::string number = architecture.substr(3);
    bundle.push_back(std::string("--image3=kind=elf,sm=").append(number).append(",file=").append(cubin));
    bundle.push_back(std::string("--image3=kind=ptx,sm=").append(number).append(",file=").append(ptx));
  }
  driver::run(bundle, given_.verbose);
  return image;
}

void gpu_compiler::compile(const std::string& architecture, const arguments& extra) const {
  arguments command{tools_.clang};
  append(command, device_mode(architecture, tools_));
  append(command, shared_);
  append(command, given_.for_gpu);
  append(command, forced_includes(architecture));
  if (given_.has_debug_info) {
    // ptxas cannot parse a .file directive that names the directory apart.
    append(command, {"-fno-dwarf-directory-asm", "-Xclang", "-debug-info-kind=line-directives-only"});
  }
  if (given_.listed_headers != header_scope::none)
    append(command, {"-Xclang", "-header-include-file", "-Xclang", header_list_});
  if (given_.listed_headers == header_scope::all) append(command, {"-Xclang", "-sys-header-deps"});
  command.emplace_back("-U_FORTIFY_SOURCE");
  append(command, extra);
  driver::run(command, given_.verbose);
}

/// A precompiled header has a twin for each architecture. clang must not find the host's for itself.
arguments gpu_compiler::forced_includes(const std::string& architecture) const {
  std::string precompiled = given_.precompiled_header;
  arguments flags;
  for (const std::string& header : given_.forced_includes) {
    for (const char* const extension : {".pch", ".gch"}) {
      const bool is_usable = flags.empty() && fs::exists(file_for(header + extension, architecture));
      if (precompiled.empty() && is_usable) precompiled = header + extension;
    }
    append(flags, {"-Xclang", "-include", "-Xclang", header});
  }
  if (precompiled.empty()) return flags;
  if (!fs::exists(file_for(precompiled, architecture))) {
    throw usage_error(precompiled + " has no twin for " + architecture +
                      ". Precompile the header with cohort++ and the same --gpu");
  }
  append(flags, {"-include-pch", file_for(precompiled, architecture)});
  return flags;
}

/// Has the host's pass list what the GPU's included, wherever and however it writes dependencies.
arguments gpu_compiler::dependency_flags() const {
  if (given_.listed_headers == header_scope::none) return {};
  const fs::path path = directory_ / "dependencies.rsp";
  std::ofstream flags(path);
  std::ifstream list(header_list_);
  std::set<std::string> seen;
  for (std::string header; std::getline(list, header);) {
    if (seen.insert(header).second && fs::exists(header))
      flags << "-Xclang " << std::quoted("-fdepfile-entry=" + header) << '\n';
  }
  return {"@" + path.string()};
}

}  // namespace cohort::driver
