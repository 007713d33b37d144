@ Calls each function of the table r0..r1 that is not null. Most are, and cost 9 cycles.

    .pushsection .iwram.text.vblank_run_steps, "ax", %progbits
    .arm
    .balign 4
    .global __vblank_run_steps
    .type __vblank_run_steps, %function
__vblank_run_steps:
1:  ldr     r2, [r0], #4
    cmp     r2, #0
    bne     3f
2:  cmp     r0, r1
    bne     1b
    bx      lr
3:  push    {r0, r1, r2, lr}
    mov     lr, pc
    bx      r2
    pop     {r0, r1, r2, lr}
    b       2b
    .size __vblank_run_steps, . - __vblank_run_steps
    .popsection
