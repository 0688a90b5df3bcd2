; RUN: %nvptx -passes=cohort-pass-launch-info %s | FileCheck %s
; RUN: sed 's/@asks(i32 %%x)/@asks(i32 %%x, ...)/' %s | not %nvptx -passes=cohort-pass-launch-info 2>&1 \
; RUN:   | FileCheck %s --check-prefix=VARIADIC
; VARIADIC: cannot be variadic

declare ptr @launch() "cohort-role"="launch_info"
declare void @imported() "cohort-external"

define internal ptr @asks(i32 %x) {
  %info = call ptr @launch()
  ret ptr %info
}

; CHECK: define internal void @never_asks() {
define internal void @never_asks() { ret void }

; Another file's function may ask too.
; CHECK: @kernel(ptr byval(i64) "nvvm.grid_constant" %info)
; CHECK-NEXT: call ptr @asks(i32 1, ptr %info)
; CHECK-NEXT: call void @never_asks()
; CHECK-NEXT: call void @imported(ptr %info)
define ptx_kernel void @kernel(ptr byval(i64) %info) {
  call ptr @asks(i32 1)
  call void @never_asks()
  call void @imported()
  ret void
}

; CHECK: define internal ptr @asks(i32 %0, ptr [[INFO:%.*]]) #
; CHECK-NEXT: ret ptr [[INFO]]
