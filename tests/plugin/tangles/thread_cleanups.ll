; RUN: %host -passes=cohort-thread-cleanups %s | FileCheck %s

define void @destroy() { ret void }
declare void @_ZN6cohort7barrierEv() "cohort-role"="meeting"

; Each way out of the scope gets the destructor, and goes straight on.
; CHECK-LABEL: @harmless(
; CHECK: if.then:
; CHECK: call void @destroy()
; CHECK: br label %for.end
; CHECK: if.end:
; CHECK: call void @destroy()
; CHECK: br label %cleanup.cont
; CHECK-NOT: switch
define void @harmless(i1 %leaves) {
entry:
  %cleanup.dest.slot = alloca i32
  br i1 %leaves, label %if.then, label %if.end
if.then:
  store i32 2, ptr %cleanup.dest.slot
  br label %cleanup
if.end:
  store i32 0, ptr %cleanup.dest.slot
  br label %cleanup
cleanup:
  call void @destroy()
  %way = load i32, ptr %cleanup.dest.slot
  switch i32 %way, label %for.end [i32 0, label %cleanup.cont]
cleanup.cont:
  br label %for.end
for.end:
  ret void
}

; Lanes could meet in this one, so it stays single.
; CHECK-LABEL: @with_collective(
; CHECK: cleanup:
; CHECK-NEXT: call void @_ZN6cohort7barrierEv()
; CHECK: switch
define void @with_collective(i1 %leaves) {
entry:
  %cleanup.dest.slot = alloca i32
  br i1 %leaves, label %if.then, label %if.end
if.then:
  store i32 2, ptr %cleanup.dest.slot
  br label %cleanup
if.end:
  store i32 0, ptr %cleanup.dest.slot
  br label %cleanup
cleanup:
  call void @_ZN6cohort7barrierEv()
  %way = load i32, ptr %cleanup.dest.slot
  switch i32 %way, label %for.end [i32 0, label %cleanup.cont]
cleanup.cont:
  br label %for.end
for.end:
  ret void
}
