; A pass that meets an unknown role stands in for a back end that gives up.
; RUN: not %nvptx -passes=cohort-report-back-end-failure,cohort-track-tangles %s 2>&1 | FileCheck %s
; CHECK: app.cpp: error: a kernel has something that LLVM cannot compile for a GPU: 'nonsense' is no value
; CHECK-NEXT: build with --gpu=none

source_filename = "app.cpp"
declare void @f() "cohort-role"="nonsense"
