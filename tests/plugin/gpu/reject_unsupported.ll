; RUN: split-file %s %t
; RUN: %nvptx -passes=cohort-reject-unsupported %t/legal.ll | FileCheck %s --check-prefix=LEGAL
; RUN: not %nvptx -passes=cohort-reject-unsupported %t/heap.ll 2>&1 | FileCheck %s --check-prefix=HEAP
; RUN: not %nvptx -passes=cohort-reject-unsupported %t/variable.ll 2>&1 | FileCheck %s --check-prefix=VARIABLE
; RUN: not %nvptx -passes=cohort-reject-unsupported %t/assembly.ll 2>&1 | FileCheck %s --check-prefix=ASSEMBLY
; RUN: not %nvptx -passes=cohort-reject-unsupported %t/line.ll 2>&1 | FileCheck %s --check-prefix=LINE

;--- legal.ll
; LEGAL: define ptx_kernel void @kernel()
@table = constant i32 1
@local = addrspace(3) global i32 undef
declare i32 @vprintf(ptr, ptr)
declare ptr @malloc(i64)
declare void @imported() "cohort-external"
declare ptr @launch() "cohort-role"="launch_info"

define ptx_kernel void @kernel() {
  call i32 @vprintf(ptr @table, ptr null)
  call void @imported()
  call ptr @launch()
  %id = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  store i32 %id, ptr addrspace(3) @local
  call void asm sideeffect "membar.gl;", "~{memory}"()
  ret void
}

define void @unreached() {
  call ptr @malloc(i64 1)
  ret void
}

;--- heap.ll
; HEAP: a GPU cannot run 'helper': it manages the heap, through 'malloc'
declare ptr @malloc(i64)
define void @helper() {
  call ptr @malloc(i64 1)
  ret void
}
define ptx_kernel void @kernel() {
  call void @helper()
  ret void
}

;--- variable.ll
; VARIABLE: it uses the host's variable 'counter'
@counter = global i32 0
@pointer = constant ptr @counter
define ptx_kernel void @kernel() {
  load ptr, ptr @pointer
  ret void
}

;--- assembly.ll
; ASSEMBLY: it has assembly that is not PTX
define ptx_kernel void @kernel() {
  call void asm sideeffect "pause", ""()
  ret void
}

;--- line.ll
; The line is the program's, though its path looks like a library's, and not that of what was inlined there.
; LINE: error: {{.*}}include/sycl/app.hpp:7:{{.*}}it uses long double
define ptx_kernel void @kernel(ptr %data) !dbg !4 {
  load fp128, ptr %data, !dbg !9
  ret void
}
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus, file: !1, emissionKind: NoDebug)
!1 = !DIFile(filename: "include/sycl/app.hpp", directory: "/")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = !DISubroutineType(types: !{})
!4 = distinct !DISubprogram(linkageName: "__cohort_kernel", file: !1, type: !3, spFlags: DISPFlagDefinition, unit: !0)
!5 = distinct !DISubprogram(linkageName: "_ZZ4mainENKUlvE_clEv", file: !1, type: !3, spFlags: DISPFlagDefinition, unit: !0)
!6 = distinct !DISubprogram(linkageName: "_ZSt3absg", file: !1, type: !3, spFlags: DISPFlagDefinition, unit: !0)
!7 = !DILocation(line: 1, scope: !4)
!8 = !DILocation(line: 7, scope: !5, inlinedAt: !7)
!9 = !DILocation(line: 99, scope: !6, inlinedAt: !8)
