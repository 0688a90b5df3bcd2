// std::function, std::hash and the operators. The rest of <functional> would add a sixth to a compile.
#pragma once

#include <string>

#if defined(_GLIBCXX_RELEASE) && _GLIBCXX_RELEASE <= 14
#include <bits/std_function.h>
#include <bits/stl_function.h>
#else
#include <functional>
#endif
