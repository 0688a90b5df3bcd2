; RUN: %host -passes=cohort-cpu-release-vector-code %s | FileCheck %s

; CHECK: define void @region() [[RELEASED:#[0-9]+]]
define void @region() noinline optnone "cohort-vector-code" { ret void }

; CHECK: define void @users_own() [[KEPT:#[0-9]+]]
define void @users_own() noinline optnone { ret void }

; CHECK: [[RELEASED]] = { noinline "cohort-vector-code" }
; CHECK: [[KEPT]] = { noinline optnone }
