// Iterator tags and reverse_iterator, without the stream iterators that <iterator> adds.
#pragma once

#include <compare>
#include <concepts>
#include <string>

#ifndef _GLIBCXX_RELEASE
#include <iterator>
#endif
