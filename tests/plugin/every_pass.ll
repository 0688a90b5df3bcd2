; Each pass that the plugin registers is run by some test.
; RUN: %host -passes=cohort-print-passes -disable-output %s > %t
; RUN: %python %S/untested_passes.py %S < %t
; RUN: FileCheck %s --check-prefix=LISTED < %t
; LISTED: cohort-track-tangles
; LISTED: cohort-cpu-widen
; LISTED: cohort-nvptx-name-symbols

; One that no test runs is noticed.
; RUN: echo cohort-newcomer | not %python %S/untested_passes.py %S 2>&1 | FileCheck %s
; CHECK: no .ll test runs cohort-newcomer
