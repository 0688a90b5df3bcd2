// The smart pointers, without the rest of <memory>, which is slow to parse.
#pragma once

#include <string>

#if defined(_GLIBCXX_RELEASE) && _GLIBCXX_RELEASE <= 14
#include <bits/shared_ptr.h>
#include <bits/stl_uninitialized.h>
#include <bits/unique_ptr.h>
#else
#include <memory>
#endif
