; RUN: %nvptx -passes=cohort-inline-library %s | FileCheck %s

; CHECK: @_ZNK4sycl5group4sizeEv() #0
; CHECK: @_ZZN6cohort6detail4scanEvENKUlvE_clEv() #0
define void @_ZNK4sycl5group4sizeEv() { ret void }
define void @_ZZN6cohort6detail4scanEvENKUlvE_clEv() { ret void }

; As at -O0.
; CHECK: @_ZN4sycl5debugEv() #1
define void @_ZN4sycl5debugEv() noinline { ret void }

; None of these is Cohort's to inline: app::sycl::f(), sycl(), sycl_like::f(), std::move() and a kernel.
; CHECK: @_ZN3app4sycl1fEv() {
; CHECK: @_Z4syclv() {
; CHECK: @_ZN9sycl_like1fEv() {
; CHECK: @_ZSt4moveIiEvv() {
; CHECK: @kernel() {
define void @_ZN3app4sycl1fEv() { ret void }
define void @_Z4syclv() { ret void }
define void @_ZN9sycl_like1fEv() { ret void }
define void @_ZSt4moveIiEvv() { ret void }
define ptx_kernel void @kernel() { ret void }

; CHECK: #0 = { alwaysinline }
; CHECK: #1 = { noinline }
