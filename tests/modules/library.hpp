// What library.cpp exports, for a program that loads it.
#pragma once

#include <dlfcn.h>

#include <cstdio>
#include <cstdlib>

class library {
 public:
  explicit library(const char* path, int mode = RTLD_LOCAL) : handle_(dlopen(path, RTLD_NOW | mode)) {
    if (handle_ != nullptr) return;
    std::fprintf(stderr, "%s\n", dlerror());
    std::exit(2);
  }

  template <class Result = void, class... Arguments>
  Result call(const char* name, Arguments... arguments) const {
    return reinterpret_cast<Result (*)(Arguments...)>(dlsym(handle_, name))(arguments...);
  }

  void close() const { dlclose(handle_); }

 private:
  void* handle_;
};
