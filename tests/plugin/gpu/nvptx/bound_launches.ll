; RUN: %nvptx -passes=cohort-nvptx-bound-launches %s | FileCheck %s

define ptx_kernel void @sized() "cohort-work-group-size"="1024" { ret void }
define ptx_kernel void @too_large() "cohort-work-group-size"="1025" { ret void }

; CHECK: @free() {
define ptx_kernel void @free() { ret void }

; CHECK: = { "cohort-work-group-size"="1024" "nvvm.maxntid"="1024" }
; CHECK: = { "cohort-work-group-size"="1025" }
