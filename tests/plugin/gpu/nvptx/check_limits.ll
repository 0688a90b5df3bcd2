; RUN: %nvptx -passes=cohort-nvptx-check-limits %s | FileCheck %s
; CHECK: define ptx_kernel void @kernel(

; One more than each limit.
; RUN: sed s/49152/49153/ %s | not %nvptx -passes=cohort-nvptx-check-limits 2>&1 | FileCheck %s --check-prefix=LOCAL
; RUN: sed s/524288/524289/ %s | not %nvptx -passes=cohort-nvptx-check-limits 2>&1 | FileCheck %s --check-prefix=STACK
; RUN: sed 's/align 128/align 256/' %s | not %nvptx -passes=cohort-nvptx-check-limits 2>&1 | FileCheck %s --check-prefix=ALIGNED
; RUN: sed 's/ptr null/ptr @list/' %s | not %nvptx -passes=cohort-nvptx-check-limits 2>&1 | FileCheck %s --check-prefix=CYCLE
; LOCAL: it takes 49153 bytes of static local memory
; STACK: it has 524289 bytes of variables
; ALIGNED: aligned to more than 128 bytes
; CYCLE: it uses the constant 'list', whose pointers lead back to itself

@local = addrspace(3) global [49152 x i8] undef
@list = constant { ptr } { ptr null }

define ptx_kernel void @kernel(ptr byval(i32) align 128 %entry) {
  %array = alloca [524288 x i8]
  store ptr @list, ptr addrspace(3) @local
  ret void
}
