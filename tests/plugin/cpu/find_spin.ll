; RUN: %host -passes=cohort-cpu-find-spin -disable-output %s 2>&1 | FileCheck %s --implicit-check-not="bails out"

; CHECK: waits bails out: a loop may be waiting for another work-item
define void @waits(ptr %flag) "cohort-lanes"="8" {
entry:
  br label %loop
loop:
  %seen = load atomic i32, ptr %flag acquire, align 4
  %is_clear = icmp eq i32 %seen, 0
  br i1 %is_clear, label %loop, label %end
end:
  ret void
}

; This ends whatever it reads.
define i32 @counts(ptr %flag, i32 %turns) "cohort-lanes"="8" {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %seen = load atomic i32, ptr %flag acquire, align 4
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %turns
  br i1 %again, label %loop, label %end
end:
  ret i32 %seen
}

; A plain read cannot show what another work-item writes meanwhile.
define void @walks_list(ptr %first) "cohort-lanes"="8" {
entry:
  br label %loop
loop:
  %node = phi ptr [%first, %entry], [%next, %loop]
  %next = load ptr, ptr %node
  %is_end = icmp eq ptr %next, null
  br i1 %is_end, label %end, label %loop
end:
  ret void
}
