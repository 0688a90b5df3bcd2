; RUN: %nvptx -passes=cohort-relax-plain-assembly %s | FileCheck %s

; The text plays no part.
; CHECK: %plain = {{.*}} [[PLAIN:#[0-9]+]]
; CHECK: %lanes = {{.*}} [[LANES:#[0-9]+]]
; CHECK: %own = {{.*}} [[OWN:#[0-9]+]]
define void @f() convergent {
  %plain = call i32 asm "mov.u32 $0, %laneid;", "=r"() convergent "cohort-assembly"="plain"
  %lanes = call i32 asm "mov.u32 $0, %laneid;", "=r"() convergent "cohort-assembly"="lanes"
  %own = call i32 asm "mov.u32 $0, %laneid;", "=r"() convergent
  ret void
}

; CHECK-DAG: [[PLAIN]] = { willreturn "cohort-assembly"="plain" }
; CHECK-DAG: [[LANES]] = { convergent "cohort-assembly"="lanes" }
; CHECK-DAG: [[OWN]] = { convergent }
