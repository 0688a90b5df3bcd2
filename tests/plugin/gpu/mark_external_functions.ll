; A file with kernels keeps its functions for a second image.
; RUN: %nvptx -passes=cohort-mark-external-functions %s | FileCheck %s --check-prefixes=CHECK,KERNELS
; RUN: %nvptx -passes=cohort-mark-external-functions -cohort-functions-alone %s | FileCheck %s --check-prefixes=CHECK,ALONE

@text = private constant [16 x i8] c"cohort.external\00"
@llvm.global.annotations = appending global [3 x { ptr, ptr, ptr, i32, ptr }] [
  { ptr, ptr, ptr, i32, ptr } { ptr @imported, ptr @text, ptr null, i32 0, ptr null },
  { ptr, ptr, ptr, i32, ptr } { ptr @exported, ptr @text, ptr null, i32 0, ptr null },
  { ptr, ptr, ptr, i32, ptr } { ptr @inline, ptr @text, ptr null, i32 0, ptr null }]

; CHECK: declare void @imported() #0
declare void @imported()

; KERNELS: define void @exported() {
; ALONE: define void @exported() #0 {
define void @exported() { ret void }

; CHECK: define linkonce_odr void @inline() {
define linkonce_odr void @inline() { ret void }

; KERNELS: @kernel
; ALONE-NOT: @kernel
define ptx_kernel void @kernel() { ret void }

; CHECK: #0 = { "cohort-external" }
; KERNELS: !cohort.withheld
; ALONE-NOT: !cohort.withheld
