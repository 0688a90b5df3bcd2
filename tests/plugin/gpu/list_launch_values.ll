; RUN: %nvptx -passes=cohort-list-launch-values %s | FileCheck %s

@table = internal unnamed_addr constant [2 x i32] [i32 1, i32 2]
@compared = internal constant i32 0
@leads_there = internal unnamed_addr constant ptr @compared
declare void @imported() "cohort-external"

; CHECK: @values({{.*}}) [[VALUES:#[0-9]+]]
; CHECK: call float @llvm.fma.f32(
define ptx_kernel void @values(ptr byval([16 x i8]) %info, ptr byval([24 x i8]) %object) {
  %runtime = load ptr, ptr %info
  %at_size = getelementptr i8, ptr %info, i64 8
  %size = load i16, ptr %at_size
  %out = load ptr, ptr %object
  %at_real = getelementptr i8, ptr %object, i64 8
  %real = load float, ptr %at_real
  %anywhere = getelementptr i8, ptr %object, i16 %size
  %not_fixed = load i8, ptr %anywhere
  %constant = load i32, ptr @table
  %square = fmul contract float %real, %real
  %sum = fadd contract float %square, 1.0
  store float %sum, ptr %out
  ret void
}

define internal ptr @helper() {
  %address = load ptr, ptr @leads_there
  ret ptr %address
}

; CHECK: @address_matters({{.*}}%object) {
define ptx_kernel void @address_matters(ptr byval(i8) %info, ptr byval(i8) %object) {
  call ptr @helper()
  ret void
}

; CHECK: @linked({{.*}}%object) {
define ptx_kernel void @linked(ptr byval(i8) %info, ptr byval(i8) %object) {
  call void @imported()
  ret void
}

; Two bytes at 8 in the first parameter; a pointer at 0, and a real at 8, in the second.
; CHECK: attributes [[VALUES]] = { "cohort-launch-values"="2050 282574488338440 564049465051140 " }
