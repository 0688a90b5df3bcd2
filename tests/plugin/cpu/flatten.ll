; RUN: %host -passes=cohort-cpu-flatten %s 2> %t | FileCheck %s
; RUN: FileCheck %s --check-prefix=BAILS < %t

declare i1 @is_vector_code() "cohort-marker"="is_vector_code"
declare i32 @lane() "cohort-marker"="lane"
declare i32 @ask_scheduler()

define internal i32 @own_lane() {
  %is_vector = call i1 @is_vector_code()
  br i1 %is_vector, label %in_step, label %on_fiber
in_step:
  %lane = call i32 @lane()
  ret i32 %lane
on_fiber:
  %asked = call i32 @ask_scheduler()
  ret i32 %asked
}

define internal void @one_at_a_time(ptr %out, i32 %value) noinline "cohort-marker"="in_turn" {
  store i32 %value, ptr %out
  ret void
}

; Calls are inlined, with only what vector code runs. Other work-items do touch what `noalias` points to.
; CHECK-LABEL: define internal void @kernel.flat(ptr %out)
; CHECK-NEXT: [[LANE:%.*]] = call i32 @lane()
; CHECK-NEXT: call void @one_at_a_time.{{[0-9]+}}(ptr %out, i32 [[LANE]])
; CHECK-NEXT: ret void
define void @kernel(ptr noalias %out) "cohort-lanes"="8" {
  %lane = call i32 @own_lane()
  call void @one_at_a_time(ptr %out, i32 %lane)
  ret void
}

; BAILS: replaceable bails out: another definition may replace it
define weak void @replaceable(ptr %out) "cohort-lanes"="8" { ret void }
