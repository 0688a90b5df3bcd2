; RUN: %host -passes='cohort-track-tangles,function(mem2reg)' %s | FileCheck %s

declare void @start() "cohort-role"="start_tangle"
declare i64 @query(ptr) "cohort-role"="tracked_lanes"
declare i64 @vote(i64, i1)
declare void @use(i64)

; Each arm gets its side of one vote, and where they join the mask is as before.
; CHECK-LABEL: @two_arms(
; CHECK: [[TAKEN:%.*]] = call i64 @vote(i64 -1, i1 %a)
; CHECK: [[NOT:%.*]] = xor i64 [[TAKEN]], -1
; CHECK: [[REST:%.*]] = and i64 -1, [[NOT]]
; CHECK: if.then:
; CHECK-NEXT: call void @use(i64 [[TAKEN]])
; CHECK: if.else:
; CHECK-NEXT: call void @use(i64 [[REST]])
; CHECK: if.end:
; CHECK-NEXT: call void @use(i64 -1)
define void @two_arms(i1 %a) {
entry:
  call void @start()
  br i1 %a, label %if.then, label %if.else
if.then:
  %first = call i64 @query(ptr @vote)
  call void @use(i64 %first)
  br label %if.end
if.else:
  %second = call i64 @query(ptr @vote)
  call void @use(i64 %second)
  br label %if.end
if.end:
  %third = call i64 @query(ptr @vote)
  call void @use(i64 %third)
  ret void
}

; The example of lane_masks.hpp: no one branch settles who comes, so all ways go through one vote.
; CHECK-LABEL: @either(
; CHECK-NOT: @vote
; CHECK: tangle.fork:
; CHECK: [[MASK:%.*]] = call i64 @vote(i64 -1,
; CHECK-NEXT: switch i32 {{.*}}, label %if.then
; CHECK: call void @use(i64 [[MASK]])
define void @either(i1 %a, i1 %b) {
entry:
  call void @start()
  br i1 %a, label %if.then, label %lor.rhs
lor.rhs:
  br i1 %b, label %if.then, label %if.end
if.then:
  %mask = call i64 @query(ptr @vote)
  call void @use(i64 %mask)
  br label %if.end
if.end:
  %all = call i64 @query(ptr @vote)
  ret void
}

; Lanes that just return take part in no vote.
; CHECK-LABEL: @early_return(
; CHECK-NOT: @vote
; CHECK: call void @use(i64 -1)
define void @early_return(i1 %a) {
entry:
  call void @start()
  br i1 %a, label %if.then, label %if.end
if.then:
  ret void
if.end:
  %mask = call i64 @query(ptr @vote)
  call void @use(i64 %mask)
  ret void
}
