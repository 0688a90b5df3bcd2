; The three stages that clang runs hold the passes of the module's own target.
; RUN: %host -passes=cohort-at-start,cohort-after-inlining,cohort-at-end -debug-pass-manager -disable-output %s 2>&1 \
; RUN:   | FileCheck %s --check-prefix=HOST --implicit-check-not=nvptx --implicit-check-not=isolate
; HOST: pass: cohort-read-roles
; HOST: pass: cohort-track-tangles
; HOST: pass: cohort-cpu-number-stages
; HOST: pass: cohort-cpu-compile-kernels
; HOST: pass: cohort-cpu-split-index-checks
; HOST: pass: cohort-cpu-release-vector-code

; RUN: %nvptx -passes='default<O2>' -cohort-libdevice=%s -debug-pass-manager -disable-output %s 2>&1 \
; RUN:   | FileCheck %s --check-prefix=GPU --implicit-check-not=cohort-cpu
; GPU: pass: cohort-read-roles
; GPU: pass: cohort-isolate-kernels
; GPU: pass: cohort-track-tangles
; GPU: pass: cohort-answer-proof-queries
; GPU: pass: cohort-write-manifest
; GPU: pass: cohort-nvptx-name-symbols

; Nothing is proved at -O0.
; RUN: %nvptx -passes='default<O0>' -cohort-libdevice=%s -debug-pass-manager -disable-output %s 2>&1 \
; RUN:   | FileCheck %s --check-prefix=O0 --implicit-check-not=proof
; O0: pass: cohort-at-start
; O0: pass: cohort-at-end

; Another GPU's code is not taken for the host's.
; RUN: %opt -mtriple=amdgcn-amd-amdhsa -passes=cohort-at-start -debug-pass-manager -disable-output %s 2>&1 \
; RUN:   | FileCheck %s --check-prefix=OTHER --implicit-check-not=cohort-
; OTHER: pass: cohort-at-start

; RUN: not %host -passes=cohort-isolate-kernels %s 2>&1 | FileCheck %s --check-prefix=WRONG
; WRONG: this pass is for a GPU's code, and Cohort has no GPU target for 'x86_64-unknown-linux-gnu'

; RUN: %host -passes=cohort-at-start -print-after=cohort-track-tangles -disable-output %s 2>&1 | FileCheck %s
; CHECK: IR Dump After cohort-track-tangles
