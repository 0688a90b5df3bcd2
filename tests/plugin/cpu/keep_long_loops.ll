; A loop that asks to be unrolled is, unless its body is long.
; RUN: %host -passes=cohort-cpu-specialise %s | FileCheck %s --check-prefix=SHORT
; RUN: %python -c "import sys; print(sys.stdin.read().replace('\n;MORE', '\n store volatile i32 0, ptr %%out' * 100))" < %s \
; RUN:   | %host -passes=cohort-cpu-specialise | FileCheck %s --check-prefix=LONG

; SHORT-NOT: br i1
; SHORT: store volatile i32 7
; LONG: br i1
define void @repeats(ptr %out) "cohort-lanes"="16" {
entry:
  br label %loop
loop:
  %turn = phi i32 [ 0, %entry ], [ %next, %loop ]
  store volatile i32 %turn, ptr %out
;MORE
  %next = add i32 %turn, 1
  %again = icmp ult i32 %next, 8
  br i1 %again, label %loop, label %after, !llvm.loop !0
after:
  ret void
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.unroll.enable"}
