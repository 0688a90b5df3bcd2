#include "gpu_code.hpp"

#include <fstream>

#include "base/process.hpp"
#include "common/manifest.hpp"
#include "support/assert.hpp"

namespace cohort::driver {

namespace fs = std::filesystem;

gpu_compiler::gpu_compiler(const options& given, const installation& tools, const gpu_targets& targets,
                           arguments shared, fs::path directory, diagnostics& said)
    : given_(given),
      targets_(targets),
      pass_(given, tools, std::move(shared)),
      directory_(std::move(directory)),
      said_(said) {}

arguments gpu_compiler::run() {
  fs::remove(header_list_);
  for (const gpu_target& target : targets_) {
    COHORT_ASSERT(!target.architectures.empty(), "a toolchain with nothing to build has been dropped");
    const std::string list = join({target.architectures.begin(), target.architectures.end()}, ",");
    if (given_.phase >= last_phase::compile)
      append(for_host_, {"-mllvm", "-cohort-gpu-architectures=" + list});

    std::set<std::string> done;
    for (const std::string& source : given_.sources) {
      const std::string number = done.empty() ? "" : "." + std::to_string(done.size());
      if (!done.insert(source).second) continue;
      const std::string stem = directory_ / (fs::path(source).stem().string() + number);
      if (given_.phase >= last_phase::compile && !given_.precompiles && !given_.only_prints_commands) {
        embed_images(target, source, stem);
      } else {
        for (const std::string& architecture : target.architectures)
          read_source(target, architecture, source, stem);
      }
    }
  }
  // The host's pass lists what the GPU's included, wherever and however it writes dependencies.
  if (given_.listed_headers != header_scope::none) {
    for (const std::string& header : included_headers())
      append(for_host_, {"-Xclang", "-fdepfile-entry=" + header});
  }
  return for_host_;
}

void gpu_compiler::embed_images(const gpu_target& target, const std::string& source,
                                const std::string& stem) {
  arguments images{build_image(target, source, stem, false)};
  if (manifest::read(images.front()).contains(manifest::withholds))
    images.push_back(build_image(target, source, stem + ".external", true));
  for (const std::string& image : images)
    append(for_host_, each_after("-mllvm", {"-cohort-source=" + source, "-cohort-gpu-image=" + image}));
}

void gpu_compiler::read_source(const gpu_target& target, const std::string& architecture,
                               const std::string& source, const std::string& stem) {
  if (given_.only_prints_commands) {
    const pass_flags flags = target.tools->flags_for(architecture);
    arguments command = pass_.command_for(architecture, flags);
    append(command, flags.emit_code);
    append(command,
           {"-###", "-x", "c++", source, "-o", file_for(stem, architecture, target.kind->code_extension)});
    driver::run(command, given_.verbose);
  } else if (given_.phase == last_phase::list_headers) {
    compile(target, architecture, source, {"-Xclang", "-Eonly"}, "/dev/null");
  } else if (given_.phase == last_phase::preprocess) {
    compile(target, architecture, source, {"-E"}, file_for(stem, architecture, ".ii"));
    preprocessed_ += contents_of(file_for(stem, architecture, ".ii"));
  } else if (given_.phase == last_phase::check_syntax) {
    arguments action = list_kernels(source, stem, architecture);
    append(action, {"-Xclang", "-fsyntax-only"});
    compile(target, architecture, source, action, "/dev/null");
  } else {
    COHORT_ASSERT(given_.precompiles, "any other source that is compiled gets an image");
    // clang crashes as it reads back a kernel that was instantiated for a lambda.
    compile(target, architecture, source, {"-Xclang", "-emit-pch", "-fno-pch-instantiate-templates"},
            file_for(given_.output.empty() ? source + ".pch" : given_.output, architecture));
  }
}

arguments gpu_compiler::list_kernels(const std::string& source, const std::string& stem,
                                     const std::string& architecture) {
  arguments flags;
  for (const std::string& word : {source, file_for(stem, architecture, ".kernels.json")})
    append(flags, each_after("-Xclang", {"-plugin-arg-cohort-kernels", word}));
  append(for_host_, flags);
  return flags;
}

std::string gpu_compiler::build_image(const gpu_target& target, const std::string& source,
                                      const std::string& stem, bool functions_alone) {
  std::string image = stem + target.kind->image_extension;
  fs::remove(manifest::path_for(image));
  std::vector<gpu_code> code;
  for (const std::string& architecture : target.architectures) {
    arguments action = functions_alone ? arguments{"-w", "-mllvm", "-cohort-functions-alone"}
                                       : list_kernels(source, stem, architecture);
    append(action, target.tools->flags_for(architecture).emit_code);
    append(action, {"-mllvm", "-cohort-manifest=" + manifest::path_for(image)});
    code.push_back({architecture, file_for(stem, architecture, target.kind->code_extension)});
    compile(target, architecture, source, action, code.back().file);
  }
  // Only an image that has to be is left for the runtime to link.
  const manifest::names_by_kind symbols = manifest::read(image);
  target.tools->make_image(image, code,
                           symbols.contains(manifest::defines) || symbols.contains(manifest::needs));
  return image;
}

void gpu_compiler::compile(const gpu_target& target, const std::string& architecture,
                           const std::string& source, const arguments& action, const std::string& output) {
  arguments command = pass_.command_for(architecture, target.tools->flags_for(architecture));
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
