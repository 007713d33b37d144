@ Sorts by insertion. r0 = the entries, r1 = how many, at least 2.
@ r2 = the next entry, r4 and r5 = the one being moved, r12 = its key, r3 = the place that it may take.

    .pushsection .iwram.optional.sprite_sort_few, "ax", %progbits
    .arm
    .balign 4
    .global __vblank_insertion_sort
    .type __vblank_insertion_sort, %function
__vblank_insertion_sort:
    push    {{r4-r7, lr}}
    add     r1, r0, r1, lsl #3
    add     r2, r0, #8
1:  mov     r3, r2
    ldm     r2!, {{r4, r5}}
    and     r12, r5, #{priority}
    mov     r12, r12, lsl #8            @ the priority goes above the depth
    add     r12, r12, r5, asr #{depth_shift}
2:  ldmdb   r3, {{r6, r7}}
    and     lr, r7, #{priority}
    sub     lr, r12, lr, lsl #8
    cmp     lr, r7, asr #{depth_shift}
    bge     3f
    stm     r3, {{r6, r7}}
    sub     r3, r3, #8
    cmp     r3, r0
    bne     2b
3:  stm     r3, {{r4, r5}}
    cmp     r2, r1
    bne     1b
    pop     {{r4-r7, lr}}
    bx      lr
    .size __vblank_insertion_sort, . - __vblank_insertion_sort
    .popsection
