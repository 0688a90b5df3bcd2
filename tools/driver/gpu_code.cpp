#include "gpu_code.hpp"

#include <fstream>

#include "flags.hpp"
#include "manifest.hpp"
#include "process.hpp"

namespace cohort::driver {

namespace fs = std::filesystem;

gpu_compiler::gpu_compiler(const options& given, const installation& tools, const gpu_targets& targets,
                           arguments shared, fs::path directory, diagnostics& said)
    : given_(given),
      targets_(targets),
      pass_(given, tools, targets.cuda, std::move(shared)),
      directory_(std::move(directory)),
      said_(said) {}

arguments gpu_compiler::run() {
  fs::remove(header_list_);
  std::string list;
  for (const std::string& each : targets_.architectures) list += (list.empty() ? "" : ",") + each;
  if (given_.phase >= last_phase::compile) append(for_host_, {"-mllvm", "-cohort-gpu-architectures=" + list});

  std::set<std::string> done;
  for (const std::string& source : given_.sources) {
    const std::string number = done.empty() ? "" : "." + std::to_string(done.size());
    if (done.insert(source).second)
      compile_source(source, directory_ / (fs::path(source).stem().string() + number));
  }
  // The host's pass lists what the GPU's included, wherever and however it writes dependencies.
  if (given_.listed_headers != header_scope::none) {
    for (const std::string& header : included_headers())
      append(for_host_, {"-Xclang", "-fdepfile-entry=" + header});
  }
  return for_host_;
}

void gpu_compiler::compile_source(const std::string& source, const std::string& stem) {
  if (given_.phase >= last_phase::compile && !given_.precompiles) {
    arguments images{build_image(source, stem, false)};
    if (manifest::read(images.front()).contains(manifest::withholds))
      images.push_back(build_image(source, stem + ".external", true));
    for (const std::string& image : images)
      append(for_host_, {"-mllvm", "-cohort-source=" + source, "-mllvm", "-cohort-gpu-image=" + image});
    return;
  }
  for (const std::string& each : targets_.architectures) {
    if (given_.phase == last_phase::list_headers) {
      compile(each, source, {"-Xclang", "-Eonly"}, "/dev/null");
    } else if (given_.phase == last_phase::preprocess) {
      compile(each, source, {"-E"}, file_for(stem, each, ".ii"));
      preprocessed_ += contents_of(file_for(stem, each, ".ii"));
    } else if (given_.phase == last_phase::check_syntax) {
      arguments action = list_kernels(source, stem, each);
      append(action, {"-Xclang", "-fsyntax-only"});
      compile(each, source, action, "/dev/null");
    } else {
      compile(each, source, {"-Xclang", "-emit-pch"},
              file_for(given_.output.empty() ? source + ".pch" : given_.output, each));
    }
  }
}

arguments gpu_compiler::list_kernels(const std::string& source, const std::string& stem,
                                     const std::string& architecture) {
  arguments flags;
  for (const std::string& word : {source, file_for(stem, architecture, ".kernels.json")})
    append(flags, {"-Xclang", "-plugin-arg-cohort-kernels", "-Xclang", word});
  append(for_host_, flags);
  return flags;
}

std::string gpu_compiler::build_image(const std::string& source, const std::string& stem,
                                      bool functions_alone) {
  std::string image = stem + ".fatbin";
  fs::remove(manifest::path_for(image));
  for (const std::string& architecture : targets_.architectures) {
    arguments action = functions_alone ? arguments{"-w", "-mllvm", "-cohort-functions-alone"}
                                       : list_kernels(source, stem, architecture);
    append(action, {"-Xclang", "-S", "-mllvm", "-cohort-manifest=" + manifest::path_for(image)});
    compile(architecture, source, action, file_for(stem, architecture, ".ptx"));
  }
  // Only an image that has to be is left for the runtime to link.
  const manifest::names_by_kind symbols = manifest::read(image);
  const bool is_relocatable = symbols.contains(manifest::defines) || symbols.contains(manifest::needs);

  arguments bundle{targets_.cuda.root / "bin/fatbinary", "-64", "--create=" + image};
  if (is_relocatable) append(bundle, {"--device-c", "--cmdline=--compile-only"});
  for (const std::string& architecture : targets_.architectures) {
    const std::string ptx = file_for(stem, architecture, ".ptx");
    const std::string cubin = file_for(stem, architecture, ".cubin");
    arguments assemble{targets_.cuda.root / "bin/ptxas", "--gpu-name=" + architecture, ptx, "-o", cubin};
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

void gpu_compiler::compile(const std::string& architecture, const std::string& source,
                           const arguments& action, const std::string& output) {
  arguments command = pass_.command_for(architecture);
  const bool preprocesses = given_.phase == last_phase::preprocess;
  if (given_.listed_headers != header_scope::none || preprocesses)
    append(command, {"-Xclang", "-header-include-file", "-Xclang", header_list_});
  if (given_.listed_headers == header_scope::all ||
      (given_.listed_headers == header_scope::none && preprocesses))
    append(command, {"-Xclang", "-sys-header-deps"});
  append(command, action);
  append(command, {"-x", "c++", source, "-o", output});
  said_.run_gpu_pass(architecture, command);
}

std::set<std::string> gpu_compiler::included_headers() const {
  std::set<std::string> headers;
  std::ifstream list(header_list_);
  for (std::string header; std::getline(list, header);) {
    if (fs::exists(header)) headers.insert(header);
  }
  return headers;
}

}  // namespace cohort::driver
