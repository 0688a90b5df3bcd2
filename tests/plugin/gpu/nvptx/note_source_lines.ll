; RUN: %nvptx -passes=cohort-nvptx-note-source-lines %s | FileCheck %s

; The second statement is Cohort's, inlined.
; CHECK: asm sideeffect "// from caf???.cpp:7\0A\09membar.gl;"
; CHECK: asm sideeffect "fence.sc.gpu;"
define void @own() !dbg !4 {
  call void asm sideeffect "membar.gl;", ""(), !dbg !6, !srcloc !8
  call void asm sideeffect "fence.sc.gpu;", ""(), !dbg !7, !srcloc !8
  ret void
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus, file: !1, emissionKind: NoDebug)
!1 = !DIFile(filename: "caf\C3\A9$.cpp", directory: "/")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = !DISubroutineType(types: !{})
!4 = distinct !DISubprogram(name: "own", file: !1, type: !3, spFlags: DISPFlagDefinition, unit: !0)
!5 = distinct !DISubprogram(linkageName: "_ZN6cohort5fenceEv", file: !1, type: !3, spFlags: DISPFlagDefinition, unit: !0)
!6 = !DILocation(line: 7, scope: !4)
!7 = !DILocation(line: 99, scope: !5, inlinedAt: !6)
!8 = !{i64 0}
