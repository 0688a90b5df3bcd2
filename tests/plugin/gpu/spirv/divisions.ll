; RUN: %spirv -passes=cohort-spirv-expand-divisions %s | FileCheck %s --check-prefix=GONE
; RUN: %spirv -passes='cohort-spirv-expand-divisions,function(instsimplify)' %s | FileCheck %s

; GONE-NOT: {{= [us](div|rem) }}

; The operands are constants, so the steps that replace each division fold to its result.
define spir_kernel void @kernel(ptr %out) {
; CHECK: store volatile i32 613566756,
  %r0 = udiv i32 -1, 7
  store volatile i32 %r0, ptr %out
; CHECK: store volatile i32 4,
  %r1 = urem i32 -2, 5
  store volatile i32 %r1, ptr %out
; CHECK: store volatile i32 285714285,
  %r2 = udiv i32 -294967295, 14
  store volatile i32 %r2, ptr %out
; CHECK: store volatile i32 1,
  %r3 = udiv i32 -1, -2147483647
  store volatile i32 %r3, ptr %out
; CHECK: store volatile i32 -306783378,
  %r4 = sdiv i32 -2147483648, 7
  store volatile i32 %r4, ptr %out
; CHECK: store volatile i32 -306783378,
  %r5 = sdiv i32 2147483647, -7
  store volatile i32 %r5, ptr %out
; CHECK: store volatile i32 -2,
  %r6 = srem i32 -17, 5
  store volatile i32 %r6, ptr %out
; CHECK: store volatile i32 -2,
  %r7 = sdiv i32 -9, 4
  store volatile i32 %r7, ptr %out
; CHECK: store volatile i32 1,
  %r8 = sdiv i32 -2147483648, -2147483648
  store volatile i32 %r8, ptr %out
; CHECK: store volatile i32 1,
  %r9 = srem i32 100, -3
  store volatile i32 %r9, ptr %out
  ret void
}
