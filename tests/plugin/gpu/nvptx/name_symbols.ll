; RUN: %nvptx -passes=cohort-nvptx-name-symbols %s | FileCheck %s

; CHECK: @"$_WARP_SZ" =
; CHECK: @"$__Z1f$2E1" =
; CHECK: @"$_caf$C3$A9" =
@WARP_SZ = global i32 0
@_Z1f.1 = global i32 0
@"caf\C3\A9" = global i32 0

; CHECK: declare void @_Z1gv()
; CHECK: declare i32 @vprintf(
declare void @_Z1gv()
declare i32 @vprintf(ptr, ptr)

; CHECK: define ptx_kernel void @sycl_kernel()
; CHECK-NOT: named_block
; CHECK: call void @llvm.trap()
define ptx_kernel void @sycl_kernel() {
named_block:
  call void @llvm.trap()
  ret void
}
