; Where a mask cannot be carried there is a warning, and the query is left to its fallback.
; RUN: %host -passes=cohort-track-tangles %s 2> %t | FileCheck %s
; RUN: FileCheck %s --check-prefix=WARNING --implicit-check-not=warning < %t

declare void @start() "cohort-role"="start_tangle"
declare i64 @query(ptr) "cohort-role"="tracked_lanes"
declare i64 @vote(i64, i1)
declare void @use(i64)

; WARNING-DAG: warning: {{.*}}tangles in 'replaceable' may not be exact: it is weak
; CHECK-LABEL: @replaceable(
; CHECK: call i64 @query
define weak void @replaceable() {
  %mask = call i64 @query(ptr @vote)
  ret void
}

; WARNING-DAG: warning: {{.*}}tangles in 'irreducible' may not be exact: it jumps into the middle of a loop
; CHECK-LABEL: @irreducible(
; CHECK: call i64 @query
define internal void @irreducible(i1 %a) {
  br i1 %a, label %top, label %middle
top:
  %mask = call i64 @query(ptr @vote)
  br label %middle
middle:
  br label %top
}

; WARNING-DAG: warning: {{.*}}tangles in 'exported' may not be exact: it can be called through a pointer or from another file
define void @exported() {
  %mask = call i64 @query(ptr @vote)
  ret void
}
