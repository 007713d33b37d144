@ r0 = writes, r1 = how many.
@ r4 = the row's address, r5 = width, r6 = stride above method, r7 = source, r8 = rows left,
@ r9 = the next write, r10 = the end of the writes.

    .pushsection .iwram.text.vblank_queue, "ax", %progbits
    .arm
    .balign 4
    .global __vblank_queue_perform
    .type __vblank_queue_perform, %function
__vblank_queue_perform:
    push    {{r4-r10, lr}}
    mov     r9, r0
    add     r10, r0, r1, lsl #{write_size_log}
.Lqueue_next:
    cmp     r9, r10
    popeq   {{r4-r10, lr}}
    bxeq    lr
    ldmia   r9!, {{r4-r7}}
    mov     r8, r5, lsr #16
    bic     r5, r5, r8, lsl #16
    movs    r0, r6, lsl #{column_to_sign}   @ carry = bytes
    bcs     .Lqueue_bytes
    movmi   r6, r6, lsr #16
    bmi     .Lqueue_column
    adr     lr, .Lqueue_rows

@ Each row is one call of a block routine, which returns here.
.Lqueue_rows:
    subs    r8, r8, #1
    bmi     .Lqueue_next
    movs    r0, r6, lsl #{words_to_sign}    @ carry = a fill
    mov     r0, r4
    mov     r1, r7
    mov     r2, r5, lsr #1
    add     r4, r4, r6, lsr #16
    bcs     __vblank_fill_words
    add     r7, r7, r5, lsl #1
    bmi     __vblank_copy_words
    mov     r2, r5
    b       __vblank_copy_halfwords

.Lqueue_column:
    subs    r8, r8, #1
    ldrhpl  r0, [r7], #2
    strhpl  r0, [r4], r6
    bpl     .Lqueue_column

@ VRAM takes only halfwords, so each byte goes in with its neighbour. A finished column passes
@ through, with no rows left.
.Lqueue_bytes:
    subs    r8, r8, #1
    bmi     .Lqueue_next
    mov     r0, r4
    add     r1, r4, r5
    add     r4, r4, r6, lsr #16
1:  cmp     r0, r1
    beq     .Lqueue_bytes
    ldrb    r2, [r7], #2
    eor     r3, r0, #1
    ldrb    r12, [r3]
    tst     r0, #1
    orreq   r2, r2, r12, lsl #8
    strheq  r2, [r0]
    orrne   r2, r12, r2, lsl #8
    strhne  r2, [r3]
    add     r0, r0, #1
    b       1b
    .size __vblank_queue_perform, . - __vblank_queue_perform
    .popsection
