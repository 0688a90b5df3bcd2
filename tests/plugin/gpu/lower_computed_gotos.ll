; RUN: %nvptx -passes=cohort-lower-computed-gotos %s | FileCheck %s --implicit-check-not=blockaddress --implicit-check-not=indirectbr

; CHECK: @labels = constant [2 x ptr] [ptr inttoptr (i64 1 to ptr), ptr inttoptr (i64 2 to ptr)]
@labels = constant [2 x ptr] [ptr blockaddress(@jump, %first), ptr blockaddress(@jump, %second)]

; CHECK-LABEL: @jump(
; CHECK: switch i64 %{{.*}}, label %first [
; CHECK-NEXT: i64 2, label %second
define i32 @jump(ptr %label) {
  indirectbr ptr %label, [label %first, label %second]
first:
  ret i32 1
second:
  ret i32 2
}

; CHECK-LABEL: @nowhere(
; CHECK-NEXT: unreachable
define void @nowhere(ptr %label) {
  indirectbr ptr %label, []
}
