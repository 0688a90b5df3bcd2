// The classic algorithms, without the range forms of <algorithm>, which are slow to parse.
#pragma once

#include <string>

#if defined(_GLIBCXX_RELEASE) && _GLIBCXX_RELEASE <= 14
#include <bits/stl_algo.h>
#else
#include <algorithm>
#endif
