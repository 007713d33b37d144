@ What the compiler calls to copy and fill memory. These deal with the bytes at either end, and leave
@ the words between to hw/block.s. A name that ends in 4 or 8 promises that alignment.

    .macro  entries names:vararg
    .irp    name, \names
    .global \name
    .type   \name, %function
\name:
    .endr
    .endm

@ r0 = destination, r1 = source, r2 = bytes left. It goes upward, as `memmove` needs.
    .pushsection .iwram.text.vblank_memcpy, "ax", %progbits
    .arm
    .balign 4
    entries __aeabi_memcpy
1:  tst     r0, #3
    cmpne   r2, #0
    ldrbne  r3, [r1], #1
    strbne  r3, [r0], #1
    subne   r2, r2, #1
    bne     1b
    ands    r3, r1, #3
    bne     3f
    .size __aeabi_memcpy, . - __aeabi_memcpy

    entries __aeabi_memcpy4, __aeabi_memcpy8
    tst     r2, #3
    moveq   r2, r2, lsr #2
    beq     __vblank_copy_words
    push    {r2, lr}
    mov     r2, r2, lsr #2
    bl      __vblank_copy_words
    pop     {r2, lr}
2:  tst     r2, #3
    bxeq    lr
    ldrb    r3, [r1], #1
    strb    r3, [r0], #1
    sub     r2, r2, #1
    b       2b

@ The source lies r3 bytes into a word, so each word stored joins two that were loaded.
3:  cmp     r2, #4
    blo     2b
    push    {r4-r7, lr}
    mov     r12, r3, lsl #3         @ r12 = the bits to drop from the first
    rsb     lr, r12, #32            @ lr = the bits to keep
    ldr     r7, [r1, -r3]!          @ r7 = the last word loaded
    b       5f
4:  ldmib   r1!, {r4-r7}
    orr     r3, r3, r4, lsl lr
    mov     r4, r4, lsr r12
    orr     r4, r4, r5, lsl lr
    mov     r5, r5, lsr r12
    orr     r5, r5, r6, lsl lr
    mov     r6, r6, lsr r12
    orr     r6, r6, r7, lsl lr
    stm     r0!, {r3-r6}
5:  mov     r3, r7, lsr r12
    subs    r2, r2, #16
    bhs     4b
6:  tst     r2, #12
    ldrne   r7, [r1, #4]!
    orrne   r3, r3, r7, lsl lr
    strne   r3, [r0], #4
    movne   r3, r7, lsr r12
    subne   r2, r2, #4
    bne     6b
    add     r1, r1, r12, lsr #3
    pop     {r4-r7, lr}
    b       2b
    .size __aeabi_memcpy4, . - __aeabi_memcpy4
    .popsection

@ The same registers. Where going upward would overwrite the source, this goes down from the end.
    .pushsection .iwram.text.vblank_memmove, "ax", %progbits
    .arm
    .balign 4
    entries __aeabi_memmove, __aeabi_memmove4, __aeabi_memmove8
    sub     r3, r0, r1
    cmp     r3, r2
    bhs     __aeabi_memcpy
    add     r0, r0, r2
    add     r1, r1, r2
1:  tst     r0, #3
    cmpne   r2, #0
    ldrbne  r3, [r1, #-1]!
    strbne  r3, [r0, #-1]!
    subne   r2, r2, #1
    bne     1b
    push    {r4, lr}
    ands    r12, r1, #3
    bne     3f
2:  subs    r2, r2, #16
    ldmdbhs r1!, {r3, r4, r12, lr}
    stmdbhs r0!, {r3, r4, r12, lr}
    bhs     2b
    add     r2, r2, #16
    mov     r12, #0

3:  bic     r1, r1, #3
    movs    r12, r12, lsl #3        @ r12 = the source's bits in its top word, maybe none
    rsb     lr, r12, #32
    ldrne   r4, [r1]
4:  subs    r2, r2, #4
    movhs   r3, r4, lsl lr
    ldrhs   r4, [r1, #-4]!
    orrhs   r3, r3, r4, lsr r12
    strhs   r3, [r0, #-4]!
    bhs     4b
    add     r1, r1, r12, lsr #3
    pop     {r4, lr}
5:  tst     r2, #3
    bxeq    lr
    ldrb    r3, [r1, #-1]!
    strb    r3, [r0, #-1]!
    sub     r2, r2, #1
    b       5b
    .size __aeabi_memmove, . - __aeabi_memmove
    .popsection

@ r0 = destination, r1 = bytes left, r2 = the byte.
    .pushsection .iwram.text.vblank_memset, "ax", %progbits
    .arm
    .balign 4
    entries __aeabi_memclr, __aeabi_memclr4, __aeabi_memclr8
    mov     r2, #0
    .size __aeabi_memclr, . - __aeabi_memclr

    entries __aeabi_memset, __aeabi_memset4, __aeabi_memset8
1:  tst     r0, #3
    cmpne   r1, #0
    strbne  r2, [r0], #1
    subne   r1, r1, #1
    bne     1b
2:  tst     r1, #3
    subne   r1, r1, #1
    strbne  r2, [r0, r1]
    bne     2b
    and     r3, r2, #0xFF
    movs    r2, r1, lsr #2
    orr     r1, r3, r3, lsl #8
    orr     r1, r1, r1, lsl #16
    bne     __vblank_fill_words
    bx      lr
    .size __aeabi_memset, . - __aeabi_memset
    .popsection

@ One processor with no cache needs no fence: that the compiler cannot see into the call is enough.
    .pushsection .text.vblank_fence, "ax", %progbits
    .thumb
    .balign 2
    .thumb_func
    entries __vblank_fence
    bx      lr
    .size __vblank_fence, . - __vblank_fence
    .popsection
