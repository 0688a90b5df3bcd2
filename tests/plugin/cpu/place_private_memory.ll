; RUN: %host -passes=cohort-cpu-place-private-memory %s 2> %t | FileCheck %s
; RUN: FileCheck %s --check-prefix=BAILS --implicit-check-not="bails out" < %t

declare void @escape(ptr)

; Neighbouring lanes are one element apart, and a lane's own elements eight.
; CHECK-LABEL: @interleaved(
; CHECK-NOT: alloca
; CHECK: mul i64 %{{.*}}, 4
; CHECK: call ptr @"cohort.frame
define void @interleaved(i64 %i) "cohort-lanes"="8" {
  %array = alloca [10 x i32], align 4
  %at = getelementptr i32, ptr %array, i64 %i
  store i32 1, ptr %at
  ret void
}

; Whoever gets the address expects an ordinary array.
; CHECK-LABEL: @whole(
; CHECK-NOT: alloca
; CHECK: mul i64 %{{.*}}, 40
define void @whole() "cohort-lanes"="8" {
  %array = alloca [10 x i32], align 4
  call void @escape(ptr %array)
  ret void
}

; BAILS: huge bails out: its private arrays take more than 16 KiB
define void @huge() "cohort-lanes"="8" {
  %array = alloca [16385 x i8]
  call void @escape(ptr %array)
  ret void
}
