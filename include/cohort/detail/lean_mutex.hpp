// std::mutex, without the clocks and tuples that <mutex> adds.
#pragma once

#include <string>

#if defined(_GLIBCXX_RELEASE) && _GLIBCXX_RELEASE <= 14
#include <bits/std_mutex.h>
#else
#include <mutex>
#endif
