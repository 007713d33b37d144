@ A radix sort, assembled once for each size of counter.
@ r0 = the entries, r1 = scratch for as many, r2 = how many, at least 1, r3 = what they use.
@ A table of 256 counters is on the stack. A look's counter lies at (look >> r4) & r5 in it.

    .macro  count_in register, offset
    .if {size} == 1
    ldrb    \register, [sp, \offset]
    .else
    ldrh    \register, [sp, \offset]
    .endif
    .endm

    .macro  count_out register, offset
    .if {size} == 1
    strb    \register, [sp, \offset]
    .else
    strh    \register, [sp, \offset]
    .endif
    .endm

@ Copies an entry to the scratch, and counts it. r8 and r9 = the least and the greatest look.
    .macro  count_entry
    ldm     r6!, {{r10, r11}}
    stm     r7!, {{r10, r11}}
    and     r12, r5, r11, lsr r4
    count_in lr, r12
    add     lr, lr, #1
    count_out lr, r12
    cmp     r11, r8
    movlt   r8, r11
    cmp     r11, r9
    movgt   r9, r11
    .endm

@ Copies an entry back, to the next place for its digit.
    .macro  place_entry
    ldm     r6!, {{r10, r11}}
    and     r12, r5, r11, lsr r4
    count_in lr, r12
    add     r8, r0, lr, lsl #3
    stm     r8, {{r10, r11}}
    add     lr, lr, #1
    count_out lr, r12
    .endm

    .pushsection .iwram.optional.sprite_sort_{size}, "ax", %progbits
    .arm
    .balign 4
    .global __vblank_radix_sort_{size}
    .type __vblank_radix_sort_{size}, %function
__vblank_radix_sort_{size}:
    push    {{r4-r11, lr}}
    sub     sp, sp, #256 * {size}
    mov     r4, #{depth_shift} - ({size} - 1)
    mov     r5, #255
    mov     r5, r5, lsl #{size} - 1
    tst     r3, #{uses_depth}
    beq     9f

1:  mov     r8, #0                      @ a pass begins by clearing its counters
    mov     r9, #0
    mov     r10, #0
    mov     r11, #0
    mov     r6, sp
    mov     r7, r5
2:  stm     r6!, {{r8-r11}}
    stm     r6!, {{r8-r11}}
    subs    r7, r7, #32
    bgt     2b

    mov     r6, r0
    mov     r7, r1
    mvn     r8, #1 << 31
    mov     r9, #1 << 31
    add     r2, r0, r2, lsl #3
    sub     r12, r2, r0
    tst     r12, #8
    bne     4f                          @ the loops do two at a time
3:  count_entry
4:  count_entry
    cmp     r6, r2
    bne     3b
    sub     r2, r2, r0
    mov     r2, r2, lsr #3

@ r8 = the first counter in use and r9 = how far the last is from it. Starting at the least depth and
@ wrapping around puts negative depths first. If the depths span more than the table, this pass is
@ by their low bytes alone, and the next by their high bytes.
    mov     r8, r8, asr r4
    bic     r8, r8, #3
    rsb     r9, r8, r9, asr r4
    cmp     r5, #255
    blo     5f                          @ a pass by priority takes its four counters as they lie
    cmp     r9, #256 * {size}
    blo     6f
    orr     r3, r3, #{needs_high_byte}
5:  mov     r8, #0
    mov     r9, r5
6:  cmp     lr, r2
    beq     8f                          @ all have the same digit

    mov     r6, #0                      @ turn counts into first places, a word of them at a time
2:  and     r12, r8, #256 * {size} - 4
    ldr     r10, [sp, r12]
    add     r11, r10, r6
    .if {size} == 1
    add     r11, r11, r11, lsl #8
    .endif
    add     r11, r11, r11, lsl #16
    sub     r10, r11, r10
    str     r10, [sp, r12]
    mov     r6, r11, lsr #32 - 8 * {size}
    add     r8, r8, #4
    subs    r9, r9, #4
    bhs     2b

    mov     r6, r1
    tst     r2, #1
    bne     4f
3:  place_entry
4:  place_entry
    cmp     r6, r7
    bne     3b

8:  tst     r3, #{needs_high_byte}
    bicne   r3, r3, #{needs_high_byte}
    addne   r4, r4, #8
    bne     1b
9:  tst     r3, #{uses_priority}
    bicne   r3, r3, #{uses_priority}
    movne   r4, #{priority_shift} - ({size} - 1)
    movne   r5, #3 * {size}
    bne     1b
    add     sp, sp, #256 * {size}
    pop     {{r4-r11, lr}}
    bx      lr
    .size __vblank_radix_sort_{size}, . - __vblank_radix_sort_{size}
    .popsection

    .purgem count_in
    .purgem count_out
    .purgem count_entry
    .purgem place_entry
