/* The compiler's program, as data. */
.section .rodata
.globl cohort_compiler_start, cohort_compiler_end
.hidden cohort_compiler_start, cohort_compiler_end
cohort_compiler_start:
.incbin "cohort-compile"
cohort_compiler_end:
.section .note.GNU-stack, "", %progbits
