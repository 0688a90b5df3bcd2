; RUN: %nvptx -passes=cohort-widen-large-copies %s | FileCheck %s
; RUN: %nvptx -passes=cohort-read-captures-in-place %s | FileCheck %s --check-prefix=CAPTURE

; 200 bytes are 25 words of 8.
; CHECK-LABEL: @copy(
; CHECK: load <2 x i32>, ptr {{.*}}, align 8
; CHECK: store <2 x i32> {{.*}}, align 8
; CHECK: icmp eq i32 {{.*}}, 25
; CHECK-NOT: llvm.memcpy
define void @copy(ptr %to, ptr %from) {
  call void @llvm.memcpy.p0.p0.i64(ptr align 16 %to, ptr align 8 %from, i64 200, i1 false)
  ret void
}

; CHECK-LABEL: @clear_with_rest(
; CHECK: store <4 x i32> zeroinitializer
; CHECK: icmp eq i32 {{.*}}, 12
; CHECK: [[REST:%.*]] = getelementptr inbounds i8, ptr %to, i64 192
; CHECK: llvm.memset.p0.i64(ptr [[REST]], i8 0, i64 11,
define void @clear_with_rest(ptr %to) {
  call void @llvm.memset.p0.i64(ptr align 32 %to, i8 0, i64 203, i1 false)
  ret void
}

; CHECK-LABEL: @unchanged(
; CHECK-NEXT: llvm.memcpy
; CHECK-NEXT: llvm.memcpy
; CHECK-NEXT: llvm.memmove
define void @unchanged(ptr %to, ptr %from) {
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %to, ptr align 8 %from, i64 64, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %to, ptr align 1 %from, i64 200, i1 false)
  call void @llvm.memmove.p0.p0.i64(ptr align 8 %to, ptr align 8 %from, i64 200, i1 false)
  ret void
}

; CAPTURE-LABEL: @reads_copy_of_capture(
; CAPTURE-NOT: alloca
; CAPTURE: getelementptr {{.*}} ptr %captures
define ptx_kernel void @reads_copy_of_capture(ptr readonly byval([64 x i32]) align 4 %captures, i64 %i, ptr %out) {
  %copy = alloca [64 x i32], align 4
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %copy, ptr align 4 %captures, i64 256, i1 false)
  %element = getelementptr i32, ptr %copy, i64 %i
  %value = load i32, ptr %element
  store i32 %value, ptr %out
  ret void
}

; CAPTURE-LABEL: @writes_copy_of_capture(
; CAPTURE: alloca
; CAPTURE: llvm.memcpy
define ptx_kernel void @writes_copy_of_capture(ptr readonly byval([64 x i32]) align 4 %captures, i64 %i) {
  %copy = alloca [64 x i32], align 4
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %copy, ptr align 4 %captures, i64 256, i1 false)
  %element = getelementptr i32, ptr %copy, i64 %i
  store i32 0, ptr %element
  ret void
}
