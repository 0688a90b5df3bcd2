; RUN: %nvptx -passes=cohort-nvptx-protect-float-bits %s | FileCheck %s

; CHECK: [[BITS:%.*]] = call i32 asm "mov.b32 $0, $1;", "=r,f"(float %f)
; CHECK-NEXT: bitcast i32 [[BITS]] to <4 x i8>
; CHECK-NEXT: call i64 asm "mov.b64 $0, $1;", "=l,d"(double %d)
; CHECK-NOT: asm
; CHECK: bitcast i32 %i to float
define void @f(float %f, double %d, i32 %i) {
  bitcast float %f to <4 x i8>
  bitcast double %d to i64
  bitcast i32 %i to float
  ret void
}
