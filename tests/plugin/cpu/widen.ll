; RUN: %host -mcpu=skylake-avx512 -passes=cohort-cpu-widen %s | FileCheck %s --check-prefixes=CHECK,MASKS
; RUN: %host -mcpu=haswell -passes=cohort-cpu-widen %s | FileCheck %s --check-prefixes=CHECK,IN-TURN

declare i32 @lane() "cohort-marker"="lane"
declare i64 @ballot(i64, i1) "cohort-marker"="ballot"

; Neighbouring addresses are one access, and a vote is a mask.
; CHECK-LABEL: define internal i64 @dense.region(
; CHECK-NOT: cttz
; CHECK: load <8 x float>
; CHECK: fmul <8 x float>
; CHECK: store <8 x float>
; CHECK: fcmp ogt <8 x float>
; CHECK: bitcast <8 x i1> %{{.*}} to i8
; CHECK-NOT: @ballot
define void @dense(ptr %data) "cohort-lanes"="8" "cohort-sub-group" "cohort-regular" {
  %lane = call i32 @lane()
  %index = zext i32 %lane to i64
  %at = getelementptr float, ptr %data, i64 %index
  %value = load float, ptr %at
  %twice = fmul float %value, 2.0
  store float %twice, ptr %at
  %is_positive = fcmp ogt float %value, 0.0
  %votes = call i64 @ballot(i64 255, i1 %is_positive)
  store i64 %votes, ptr %data
  ret void
}

; Lanes that skip the store must not make it. Without mask registers, the others take turns.
; CHECK-LABEL: define internal i64 @conditional.region(
; MASKS: @llvm.masked.store.v8i32
; IN-TURN: @llvm.cttz.i8
; IN-TURN: store i32
define void @conditional(ptr %data) "cohort-lanes"="8" "cohort-regular" {
  %lane = call i32 @lane()
  %index = zext i32 %lane to i64
  %at = getelementptr i32, ptr %data, i64 %index
  %is_odd = trunc i32 %lane to i1
  br i1 %is_odd, label %then, label %end
then:
  store i32 %lane, ptr %at
  br label %end
end:
  ret void
}
