; RUN: %nvptx -passes=cohort-unroll-strided-loops,verify %s | FileCheck %s
; RUN: sed 's/; store: //; s/ ; constant: //' %s \
; RUN:   | %nvptx -passes=cohort-unroll-strided-loops,verify | FileCheck %s

; A store holds the next load back, and a collective must stay one call.
; RUN: sed 's/; store: //' %s | %nvptx -passes=cohort-unroll-strided-loops | FileCheck %s --check-prefix=ROLLED
; RUN: sed 's/; collective: //' %s | %nvptx -passes=cohort-unroll-strided-loops | FileCheck %s --check-prefix=ROLLED
; ROLLED: load i32
; ROLLED-NOT: load i32

declare void @collective() convergent memory(none)

; CHECK-LABEL: @sum(
; CHECK-COUNT-3: icmp slt i32 {{.*}}, %count
; CHECK: freeze i1
; CHECK-COUNT-5: load i32
; CHECK: done:
; CHECK-NEXT: phi i32 [ %more, %turn ], [ %{{.*}}, %{{.*}} ]
define i32 @sum(ptr %values, ptr %out, i32 %first, i32 %stride, i32 %count) {
start:
  br label %turn
turn:
  %i = phi i32 [ %first, %start ], [ %next, %turn ]
  %total = phi i32 [ 0, %start ], [ %more, %turn ]
  %place = getelementptr i32, ptr %values, i32 %i
  %value = load i32, ptr %place ; constant: , !invariant.load !{}
  %more = add i32 %total, %value
  ; store: store i32 %more, ptr %out
  ; collective: call void @collective()
  %next = add i32 %i, %stride
  %goes_on = icmp slt i32 %next, %count
  br i1 %goes_on, label %turn, label %done
done:
  ret i32 %more
}
