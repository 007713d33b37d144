@ r0 = destination, r1 = source or value, r2 = count. The halfword routines join the word ones.
@ `__vblank_copy_words` goes upward and leaves r0 and r1 past the words, as `memmove` needs.

    .pushsection .iwram.text.vblank_copy, "ax", %progbits
    .arm
    .balign 4
    .global __vblank_copy_halfwords
    .type __vblank_copy_halfwords, %function
__vblank_copy_halfwords:
    eor     r3, r0, r1
    tst     r3, #2
    bne     2f                      @ never word-aligned together
    tst     r0, #2
    cmpne   r2, #0
    ldrhne  r3, [r1], #2
    strhne  r3, [r0], #2
    subne   r2, r2, #1
    movs    r2, r2, lsr #1          @ carry = a last halfword is left over
    movcs   r12, r2, lsl #2
    ldrhcs  r3, [r1, r12]
    strhcs  r3, [r0, r12]

    .global __vblank_copy_words
    .type __vblank_copy_words, %function
__vblank_copy_words:
    cmp     r2, #64
    bhs     4f
3:  push    {r4, r5}
    subs    r2, r2, #8
1:  ldmhs   r1!, {r3-r5, r12}
    stmhs   r0!, {r3-r5, r12}
    ldmhs   r1!, {r3-r5, r12}
    stmhs   r0!, {r3-r5, r12}
    subshs  r2, r2, #8
    bhs     1b
    movs    r2, r2, lsl #30         @ carry = 4 words left, negative = 2
    ldmcs   r1!, {r3-r5, r12}
    stmcs   r0!, {r3-r5, r12}
    ldmmi   r1!, {r3, r4}
    stmmi   r0!, {r3, r4}
    tst     r2, #1 << 30
    ldrne   r3, [r1], #4
    strne   r3, [r0], #4
    pop     {r4, r5}
    bx      lr

2:  subs    r2, r2, #1
    ldrhhs  r3, [r1], #2
    strhhs  r3, [r0], #2
    bhi     2b
    bx      lr

4:  mov     r3, #0x04000000
    ldrh    r3, [r3, #4]            @ DISPSTAT
    tst     r3, #0x30
    bne     3b                      @ an HBlank or VCount handler must not wait for 11 words
    push    {r4-r11, lr}
    sub     r2, r2, #64
5:  .rept   2
    ldm     r1!, {r3-r12, lr}
    stm     r0!, {r3-r12, lr}
    ldm     r1!, {r3-r12, lr}
    stm     r0!, {r3-r12, lr}
    ldm     r1!, {r3-r12}
    stm     r0!, {r3-r12}
    .endr
    subs    r2, r2, #64
    bhs     5b
    pop     {r4-r11, lr}
    ands    r2, r2, #63
    bxeq    lr
    b       3b
    .size __vblank_copy_halfwords, __vblank_copy_words - __vblank_copy_halfwords
    .size __vblank_copy_words, . - __vblank_copy_words
    .popsection

    .pushsection .iwram.text.vblank_fill, "ax", %progbits
    .arm
    .balign 4
    .global __vblank_fill_halfwords
    .type __vblank_fill_halfwords, %function
__vblank_fill_halfwords:
    orr     r1, r1, r1, lsl #16
    tst     r0, #2
    cmpne   r2, #0
    strhne  r1, [r0], #2
    subne   r2, r2, #1
    movs    r2, r2, lsr #1          @ carry = a last halfword is left over
    movcs   r12, r2, lsl #2
    strhcs  r1, [r0, r12]

    .global __vblank_fill_words
    .type __vblank_fill_words, %function
__vblank_fill_words:
    push    {lr}
    mov     r3, r1
    mov     r12, r1
    mov     lr, r1
    subs    r2, r2, #64
    blo     3f
2:  .rept   16
    stm     r0!, {r1, r3, r12, lr}
    .endr
    subs    r2, r2, #64
    bhs     2b
3:  adds    r2, r2, #64 - 8
1:  stmhs   r0!, {r1, r3, r12, lr}
    stmhs   r0!, {r1, r3, r12, lr}
    subshs  r2, r2, #8
    bhs     1b
    movs    r2, r2, lsl #30         @ carry = 4 words left, negative = 2
    stmcs   r0!, {r1, r3, r12, lr}
    stmmi   r0!, {r1, r3}
    tst     r2, #1 << 30
    strne   r1, [r0]
    pop     {lr}
    bx      lr
    .size __vblank_fill_halfwords, __vblank_fill_words - __vblank_fill_halfwords
    .size __vblank_fill_words, . - __vblank_fill_words
    .popsection
