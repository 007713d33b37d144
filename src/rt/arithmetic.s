@ What the compiler calls to divide, and to multiply 64-bit numbers. It has already refused a
@ divisor of 0. `entries` is the macro in memory.s.

@ r0 / r1. Returns the quotient in r0 and the remainder in r1.
    .pushsection .iwram.text.vblank_divide, "ax", %progbits
    .arm
    .balign 4
    entries __aeabi_idiv, __aeabi_idivmod
    orrs    r2, r0, r1
    bpl     __aeabi_uidivmod
    ands    r2, r1, #1 << 31
    rsbmi   r1, r1, #0
    eors    r2, r2, r0, asr #32     @ r2: bit 31 = the quotient's sign, bit 30 = the remainder's
    rsbcs   r0, r0, #0
    push    {r2, lr}
    bl      __aeabi_uidivmod
    pop     {r2, lr}
    movs    r2, r2, lsl #1
    rsbcs   r0, r0, #0
    rsbmi   r1, r1, #0
    bx      lr
    .size __aeabi_idivmod, . - __aeabi_idivmod

    entries __aeabi_uidiv, __aeabi_uidivmod
    mov     r3, #30                 @ r3 = how many of the quotient's top bits are known to be 0
    mov     r2, r0, lsr #2          @ r2 = that many of the dividend's: the remainder so far
    .irp    bits, 16, 8, 4, 2
    cmp     r1, r2, lsr #\bits - 2
    movls   r2, r2, lsr #\bits
    subls   r3, r3, #\bits
    .endr
    mov     r0, r0, lsl r3

@ Long division of r2:r0, for 32 - r3 steps. The dividend's bits leave the top of r0 through the
@ carry as the quotient's enter at the bottom.
.Ldivide_rest:
    rsb     r1, r1, #0
    and     r12, r3, #15
    add     r12, r12, r12, lsl #1
    adds    r0, r0, r0
    add     pc, pc, r12, lsl #2     @ skips r12 instructions after the next
    nop
1:  .rept   16
    adcs    r2, r1, r2, lsl #1
    subcc   r2, r2, r1
    adcs    r0, r0, r0
    .endr
    tst     r3, #16                 @ leaves the carry alone
    moveq   r3, #16
    beq     1b
    mov     r1, r2
    bx      lr
    .size __aeabi_uidivmod, . - __aeabi_uidivmod
    .popsection

@ r1:r0 / r3:r2. Returns the quotient in r1:r0 and the remainder in r3:r2.
    .pushsection .iwram.text.vblank_divide_long, "ax", %progbits
    .arm
    .balign 4
    .macro  negate_if_top_bit flag, low, high
    eor     \low, \low, \flag, asr #31
    eor     \high, \high, \flag, asr #31
    subs    \low, \low, \flag, asr #31
    sbc     \high, \high, \flag, asr #31
    .endm

    entries __aeabi_ldivmod
    push    {r4, r5, lr}
    mov     r4, r1                  @ r4 = the dividend's sign, and so the remainder's
    mov     r5, r3                  @ r5 = the divisor's
    negate_if_top_bit r4, r0, r1
    negate_if_top_bit r5, r2, r3
    bl      __aeabi_uldivmod
    eor     r5, r5, r4
    negate_if_top_bit r5, r0, r1
    negate_if_top_bit r4, r2, r3
    pop     {r4, r5, lr}
    bx      lr
    .size __aeabi_ldivmod, . - __aeabi_ldivmod

    entries __aeabi_uldivmod
    push    {r4, r5, lr}
    orrs    r12, r3, r2, lsr #31
    bne     2f

@ A divisor of 31 bits: divide the high word, then its remainder and the low word.
    mov     r4, r0
    mov     r5, r2
    mov     r0, #0
    cmp     r1, r2
    movhs   r0, r1
    movhs   r1, r2
    blhs    __aeabi_uidivmod
    movs    r2, r1
    mov     r1, r5
    mov     r5, r0                  @ r5 = the quotient's high word
    mov     r0, r4
    mov     r3, #0
    adr     lr, 1f
    beq     __aeabi_uidivmod
    b       .Ldivide_rest
1:  mov     r2, r1
    mov     r3, #0
    mov     r1, r5
    pop     {r4, r5, lr}
    bx      lr

@ A longer one leaves a quotient of 33 bits at most. r5:r4 = the remainder, lr = steps left.
2:  movs    r4, r1, lsr #1
    mov     r5, #0
    mov     r1, r0, rrx
    mov     r0, r0, lsl #31
    mov     lr, #33
3:  adds    r0, r0, r0
    adcs    r1, r1, r1
    adcs    r4, r4, r4
    adc     r5, r5, r5
    subs    r12, r4, r2
    sbcs    r12, r5, r3
    subhs   r4, r4, r2
    movhs   r5, r12
    orrhs   r0, r0, #1
    subs    lr, lr, #1
    bne     3b
    mov     r2, r4
    mov     r3, r5
    pop     {r4, r5, lr}
    bx      lr
    .size __aeabi_uldivmod, . - __aeabi_uldivmod
    .popsection

@ r1:r0 * r3:r2, into r1:r0.
    .pushsection .iwram.text.vblank_multiply_long, "ax", %progbits
    .arm
    .balign 4
    entries __aeabi_lmul
    mul     r3, r0, r3
    mla     r3, r2, r1, r3
    mov     r12, r0
    umull   r0, r1, r12, r2
    add     r1, r1, r3
    bx      lr
    .size __aeabi_lmul, . - __aeabi_lmul
    .popsection

@ Link-time optimisation joins all assembly, a game's too, so leave no macro behind.
    .purgem entries
    .purgem negate_if_top_bit
