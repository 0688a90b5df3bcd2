cmake_minimum_required(VERSION 3.20)
project(Consumer LANGUAGES CXX)

find_package(Cohort 0.1 REQUIRED)

add_executable(squares ../programs/squares.cpp)
add_sycl_to_target(TARGET squares)
