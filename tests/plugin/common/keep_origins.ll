; RUN: %nvptx -passes=cohort-keep-origins %s | FileCheck %s

; CHECK: name: "size", linkageName: "_ZNK4sycl5range4sizeEv"
define void @_ZNK4sycl5range4sizeEv() !dbg !10 { ret void }
; CHECK: name: "move", linkageName: "_ZSt4moveIiEvv"
define void @_ZSt4moveIiEvv() !dbg !11 { ret void }
; CHECK: name: "sycl_saxpy", linkageName: "__cohort_kernel"
define ptx_kernel void @sycl_saxpy() !dbg !12 { ret void }

; A program's function needs nothing, whatever its folder is called, unless its bare name would mislead.
; CHECK: name: "helper", scope:
define void @_ZN3app6helperEv() !dbg !13 { ret void }
; CHECK: name: "__inner", linkageName: "_ZN3app7__innerEv"
define void @_ZN3app7__innerEv() !dbg !14 { ret void }

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus, file: !1, emissionKind: NoDebug)
!1 = !DIFile(filename: "include/sycl/app.hpp", directory: "/")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = !DISubroutineType(types: !{})
!10 = distinct !DISubprogram(name: "size", type: !3, spFlags: DISPFlagDefinition, unit: !0)
!11 = distinct !DISubprogram(name: "move", type: !3, spFlags: DISPFlagDefinition, unit: !0)
!12 = distinct !DISubprogram(name: "sycl_saxpy", type: !3, spFlags: DISPFlagDefinition, unit: !0)
!13 = distinct !DISubprogram(name: "helper", type: !3, spFlags: DISPFlagDefinition, unit: !0)
!14 = distinct !DISubprogram(name: "__inner", type: !3, spFlags: DISPFlagDefinition, unit: !0)
