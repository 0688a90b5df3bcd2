; RUN: %host -passes=cohort-cpu-number-stages %s | FileCheck %s

declare void @start() "cohort-role"="start_tangle"
declare i32 @stage() "cohort-role"="stage"
declare i32 @shuffle_stage() "cohort-role"="shuffle_stage"
declare ptr @innermost_loop() "cohort-role"="innermost_loop"
declare void @meet(i32, ptr)

define linkonce_odr void @shuffle() {
  %stage = call i32 @shuffle_stage()
  %loop = call ptr @innermost_loop()
  call void @meet(i32 %stage, ptr %loop)
  ret void
}

define linkonce_odr void @barrier() {
  %stage = call i32 @stage()
  call void @meet(i32 %stage, ptr null)
  ret void
}

; Both arms start at one stage, and what follows comes after the longer.
; CHECK-LABEL: define void @arms(
; CHECK: call void @shuffle.staged(i32 1, ptr null)
; CHECK: call void @shuffle.staged(i32 1, ptr null)
; CHECK-NEXT: call void @shuffle.staged(i32 2, ptr null)
; CHECK: call void @barrier.staged(i32 3, ptr null)
define void @arms(i1 %side) {
  call void @start()
  br i1 %side, label %short, label %long
short:
  call void @shuffle()
  br label %after
long:
  call void @shuffle()
  call void @shuffle()
  br label %after
after:
  call void @barrier()
  ret void
}

; A loop counts its turns, and its exit comes after its body although it leaves from the top.
; CHECK-LABEL: define void @loop(
; CHECK: [[RECORD:%.*]] = alloca [16 x i8]
; CHECK: top:
; CHECK: add i32 {{.*}}, 1
; CHECK: call void @shuffle.staged(i32 1, ptr [[RECORD]])
; CHECK: call void @shuffle.staged(i32 2, ptr null)
define void @loop(i1 %again) {
  call void @start()
  br label %top
top:
  br i1 %again, label %body, label %after
body:
  call void @shuffle()
  br label %top
after:
  call void @shuffle()
  ret void
}

; CHECK-LABEL: define void @no_shuffle(
; CHECK: call void @barrier()
define void @no_shuffle() {
  call void @start()
  call void @barrier()
  ret void
}

define void @recursive() {
  call void @shuffle()
  call void @recursive()
  ret void
}

; CHECK-LABEL: define void @recursion(
; CHECK: call void @recursive.staged(i32 1, ptr null)
define void @recursion() {
  call void @start()
  call void @recursive()
  ret void
}

; Deeper calls have no stage.
; CHECK-LABEL: define internal void @recursive.staged(
; CHECK: call void @recursive()

; CHECK-LABEL: define internal void @shuffle.staged(i32 %0, ptr %1)
; CHECK: call void @meet(i32 %0, ptr %1)
