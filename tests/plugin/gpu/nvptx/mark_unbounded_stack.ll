; RUN: %nvptx -passes=cohort-nvptx-mark-unbounded-stack %s | FileCheck %s --check-prefix=BOUNDED
; BOUNDED-NOT: cohort.unbounded-stack

; RUN: sed 's/; recursion: //' %s | %nvptx -passes=cohort-nvptx-mark-unbounded-stack | FileCheck %s
; RUN: sed 's/; array: //' %s | %nvptx -passes=cohort-nvptx-mark-unbounded-stack | FileCheck %s
; RUN: sed 's/; other file: //' %s | %nvptx -passes=cohort-nvptx-mark-unbounded-stack | FileCheck %s
; CHECK: !cohort.unbounded-stack

declare void @imported() "cohort-external"

define void @exported(i64 %size) "cohort-external" {
  alloca i32, i64 4
  ; recursion: call void @exported(i64 %size)
  ; array: alloca i32, i64 %size
  ; other file: call void @imported()
  ret void
}
