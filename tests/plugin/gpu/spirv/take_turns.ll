; RUN: %spirv -passes='function(loop-simplify),cohort-spirv-take-turns' %s | FileCheck %s

declare i32 @stop(i32, i32, i32, i32) willreturn "cohort-role"="stop"
declare i64 @own_id() willreturn memory(none)
declare void @met_at_once()
declare i1 @met_in_turn()

define i32 @at_once(i32, i32, i32, i32) "cohort-role"="at_once" {
  call void @met_at_once()
  ret i32 0
}

define i1 @take_turn(i32, i32, i32, i32, i32, i1, ptr, ptr, ptr) "cohort-role"="take_turn" {
  %all_gone = call i1 @met_in_turn()
  ret i1 %all_gone
}

; CHECK-LABEL: @all_return_or_none(
; CHECK: @met_at_once
define spir_kernel void @all_return_or_none(ptr %launch, i1 %leaves) {
  br i1 %leaves, label %end, label %stay
stay:
  call i32 @stop(i32 0, i32 -1, i32 0, i32 0)
  br label %end
end:
  ret void
}

; The only way out is by the place where all meet.
; CHECK-LABEL: @some_return(
; CHECK: ret void
; CHECK-NOT: ret void
; CHECK: [[GONE:%.*]] = call i1 @met_in_turn
; CHECK-NOT: ret void
; CHECK: br i1 [[GONE]], label
define spir_kernel void @some_return(ptr %launch) {
  %id = call i64 @own_id()
  %leaves = icmp eq i64 %id, 0
  br i1 %leaves, label %end, label %stay
stay:
  call i32 @stop(i32 0, i32 -1, i32 0, i32 0)
  br label %end
end:
  ret void
}

; Another lane may hold the lock.
; CHECK-LABEL: @lock_among_lanes(
; CHECK: @met_in_turn
define spir_kernel void @lock_among_lanes(ptr %launch, ptr %locks) {
entry:
  %lock = load ptr, ptr %locks
  br label %try
try:
  %outcome = cmpxchg ptr %lock, i32 0, i32 1 acquire acquire
  %taken = extractvalue { i32, i1 } %outcome, 1
  br i1 %taken, label %held, label %try
held:
  store atomic i32 0, ptr %lock release, align 4
  ret void
}

; Nobody of this work-group can free it before the barrier.
; CHECK-LABEL: @lock_among_groups(
; CHECK-NOT: @met_in_turn
; CHECK: @met_at_once
define spir_kernel void @lock_among_groups(ptr %launch, ptr %locks) {
entry:
  %lock = load ptr, ptr %locks
  br label %try
try:
  %outcome = cmpxchg ptr %lock, i32 0, i32 1 acquire acquire
  %taken = extractvalue { i32, i1 } %outcome, 1
  br i1 %taken, label %held, label %try
held:
  call i32 @stop(i32 0, i32 -1, i32 0, i32 0)
  store atomic i32 0, ptr %lock release, align 4
  ret void
}
