; RUN: %host -passes=cohort-cpu-split-index-checks %s | FileCheck %s

declare i1 @is_on() nounwind willreturn memory(none) "cohort-role"="checks_are_on"
declare void @reject() noreturn

; CHECK-LABEL: define void @in_loop(
; CHECK: call i1 @is_on()
; CHECK: call void @[[CHECKED:in_loop.[0-9]+]](
; CHECK-NOT: @reject
; CHECK: {{^}}}
define void @in_loop(ptr %data, i64 %extent, i64 %count) {
entry:
  br label %loop
loop:
  %i = phi i64 [0, %entry], [%next, %access]
  %is_beyond = icmp uge i64 %i, %extent
  %is_on = call i1 @is_on()
  %fails = and i1 %is_beyond, %is_on
  br i1 %fails, label %fail, label %access
fail:
  call void @reject()
  unreachable
access:
  %at = getelementptr i64, ptr %data, i64 %i
  store i64 %i, ptr %at
  %next = add i64 %i, 1
  %again = icmp ult i64 %next, %count
  br i1 %again, label %loop, label %end
end:
  ret void
}

; Without a loop a copy would gain nothing.
; CHECK-LABEL: define i1 @straight(
; CHECK-NEXT: call i1 @is_on()
; CHECK-NEXT: ret
define i1 @straight() {
  %is_on = call i1 @is_on()
  ret i1 %is_on
}

; CHECK: define internal void @[[CHECKED]](
; CHECK-NOT: @is_on
; CHECK: call void @reject()
