; RUN: %host -passes='cohort-track-tangles,function(mem2reg)' %s | FileCheck %s

declare void @start() "cohort-role"="start_tangle"
declare i64 @query(ptr) "cohort-role"="tracked_lanes"
declare i64 @vote(i64, i1)
declare void @use(i64)
declare i1 @goes_on()

; Each turn has those of the last that go on.
; CHECK-LABEL: define void @loop(
; CHECK: {{^}}while.cond:
; CHECK-NEXT: [[TURN:%.*]] = phi i64 [ -1, %{{.*}} ], [ [[STAYING:%[0-9]+]], %{{.*}} ]
; CHECK: [[STAYING]] = call i64 @vote(i64 [[TURN]], i1 %again)
; CHECK: call void @helper.tangled(i32 1, i64 [[STAYING]])
; CHECK: while.end:
; CHECK-NEXT: call void @helper.tangled{{.*}}(i32 2, i64 -1)
; CHECK-NEXT: call void @unrelated()
define void @loop() {
entry:
  call void @start()
  br label %while.cond
while.cond:
  %again = call i1 @goes_on()
  br i1 %again, label %while.body, label %while.end
while.body:
  call void @helper(i32 1)
  br label %while.cond
while.end:
  call void @helper(i32 2)
  call void @unrelated()
  ret void
}

; CHECK-NOT: define {{.*}}@helper(
define internal void @helper(i32 %x) {
  %mask = call i64 @query(ptr @vote)
  call void @use(i64 %mask)
  ret void
}

; CHECK: define internal void @unrelated() {
define internal void @unrelated() {
  call void @use(i64 0)
  ret void
}

; CHECK: define internal void @helper.tangled(i32 %0, i64 [[GIVEN:%.*]])
; CHECK: call void @use(i64 [[GIVEN]])
