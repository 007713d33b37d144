@ Gives slots to the entries of the planner's runs. plan.rs says how, and what each field holds.
@ r11 = the planner, r10 = just past the entry, r9 = its geometry, r8 = r11 + 4 × its importance.
@ r1 = its height, r2 = its top, r3 = the cycles that it adds to a line.
@ r4 = r11 + its first cell of the floors, r5 = its further columns, r6 = its slot, r7 = its band.

    .pushsection .iwram.optional.multiplex_plan, "ax", %progbits
    .arm
    .balign 4
    .global __vblank_multiplex_plan
    .type __vblank_multiplex_plan, %function
__vblank_multiplex_plan:
    push    {{r4-r11, lr}}
    mov     r11, r0
.Lplan_run:
    ldr     r0, [r11, #{next_run}]
    ldr     r1, [r11, #{runs_end}]
    cmp     r0, r1
    moveq   r0, #1
    beq     .Lplan_return
    ldr     r2, [r0], #8
    str     r0, [r11, #{next_run}]
    ldr     r10, [r11, #{entries}]
    mov     r3, r2, lsr #16
    add     r3, r10, r3, lsl #3
    str     r3, [r11, #{run_end}]
    mov     r2, r2, lsl #16
    add     r10, r10, r2, lsr #13

.Lplan_entry:
    ldr     r9, [r10], #8
    and     r0, r9, #0xC000
    add     r0, r11, r0, lsr #10
    mov     r1, r9, lsr #30
    add     r0, r0, r1, lsl #2
    ldr     r1, [r0, #{sizes}]
    and     r5, r1, #0xFF               @ r5 = the width, for now
    mov     r1, r1, lsr #8
    sub     r3, r5, #{SCAN_CYCLES}
    mov     r8, r11
    tst     r9, #{AFFINE}
    bne     .Lplan_affine
    ands    r0, r9, #{IMPORTANCE}
    bne     .Lplan_important
.Lplan_down:
    and     r2, r9, #0xFF
    add     r0, r2, r1
    cmp     r0, #{HEIGHT}
    bhi     .Lplan_clip_down
.Lplan_across:
    mov     r4, r9, lsl #7
    mov     r4, r4, lsr #23             @ its first pixel across
    add     r5, r5, r4
    sub     r5, r5, #1                  @ and its last
    cmp     r5, #{WIDTH}
    bhs     .Lplan_clip_across
.Lplan_floor:
    mov     r4, r4, lsr #4
    rsb     r5, r4, r5, lsr #4
    add     r4, r4, r2, lsl #4
    add     r4, r4, r11

@ Any sprite that shares one of 8 lines with this one shares the first or the last of them.
    mov     r6, #0
    mov     r12, r5
1:  add     r7, r4, r12
    mov     lr, r1
2:  ldrb    r0, [r7, #{floors}]
    cmp     r0, r6
    movhi   r6, r0
    ldrb    r0, [r7, #{floors} + 7 * 16]
    cmp     r0, r6
    movhi   r6, r0
    subs    lr, lr, #8
    addne   r7, r7, #8 * 16
    bne     2b
    subs    r12, r12, #1
    bhs     1b

    add     r0, r11, r2, asr #3
    ldrb    r7, [r0, #{band_for}]
    add     r0, r2, r1
    sub     r0, r0, #1
    mov     r0, r0, lsr #3
    mov     r12, #1
    mov     lr, r12, lsl r0
    mov     r12, r12, lsl r7
    rsb     r12, r12, lr, lsl #2        @ r12 = its bands, counted from the one in which it is written
    add     r7, r11, r7, lsl #{band_shift}

    add     lr, r7, r1, lsr #3
    ldrb    r0, [lr, #{hints}]
    cmp     r6, r0
    movls   r6, r0
    addhi   lr, r11, #1                 @ a search from higher up tells nothing: band 0 takes its hint
    add     r6, r11, r6, lsl #2
1:  ldr     r0, [r6], #4
    tst     r0, r12
    beq     2f
    ldr     r0, [r6], #4
    tst     r0, r12
    bne     1b
2:  orr     r12, r12, r0
    sub     r6, r6, r11                 @ r6 = 4 × (the slot + 1)
    ldr     r0, [r8, #{ceilings}]
    cmp     r6, r0
    mov     r0, r6, lsr #2
    subhi   r0, r0, #1
    strb    r0, [lr, #{hints}]
    bhi     .Lplan_left_out
    ldr     r0, [r7, #{next_record}]
    ldr     lr, [r7, #{end}]
    cmp     r0, lr
    bhs     .Lplan_band_full

.Lplan_take:
    add     lr, r11, r6
    str     r12, [lr, #-4]
    ldrh    r12, [r10, #-4]
    orr     r12, r12, r6, lsl #17
    stm     r0!, {{r9, r12}}
    str     r0, [r7, #{next_record}]
    strh    r0, [r10, #-2]
    ldr     r0, [r8, #{heights}]
    cmp     r6, r0
    strhi   r6, [r8, #{heights}]

    add     r0, r11, r2, lsl #2
    ldr     r12, [r0, #{line_cycles}]
    add     r12, r12, r3
    str     r12, [r0, #{line_cycles}]
    add     r0, r0, r1, lsl #2
    ldr     r12, [r0, #{line_cycles}]
    sub     r12, r12, r3
    str     r12, [r0, #{line_cycles}]

    mov     r6, r6, lsr #2
1:  add     r7, r4, r5
    mov     lr, r1
2:  .irp    line, 0, 1, 2, 3, 4, 5, 6, 7
    strb    r6, [r7, #{floors} + \line * 16]
    .endr
    subs    lr, lr, #8
    addne   r7, r7, #8 * 16
    bne     2b
    subs    r5, r5, #1
    bhs     1b

.Lplan_next:
    ldr     r0, [r11, #{run_end}]
    cmp     r10, r0
    bne     .Lplan_entry
    b       .Lplan_run

.Lplan_affine:
    tst     r9, #{DOUBLE_SIZE}
    movne   r1, r1, lsl #1
    movne   r5, r5, lsl #1
    mov     r3, #{AFFINE_CYCLES} - {SCAN_CYCLES}
    add     r3, r3, r5, lsl #1
    ldr     r0, [r11, #{entries}]
    sub     r0, r10, r0
    ldr     r2, [r11, #{affine_tags}]
    add     r2, r2, r0, lsr #3
    ldrb    r0, [r2, #-1]
    mov     r0, r0, lsl #{TAG_SHIFT}
    ands    r0, r0, #{IMPORTANCE}
    beq     .Lplan_down
.Lplan_important:
    mov     r0, r0, lsr #{TAG_SHIFT} - 2
    add     r8, r11, r0
    cmp     r0, #{PINNED}
    beq     1f
    ldr     r0, [r11, #{expendables}]
    subs    r0, r0, #1
    strhs   r0, [r11, #{expendables}]
    bhs     .Lplan_down
    b       .Lplan_left_out
1:  ldr     r0, [r11, #{ceilings}]      @ the others need keep no slot for this one any more
    ldr     r2, [r8, #{ceilings}]
    cmp     r0, r2
    addlo   r0, r0, #4
    strlo   r0, [r11, #{ceilings}]
    ldrlo   r0, [r11, #{ceilings} + {EXPENDABLE}]
    addlo   r0, r0, #4
    strlo   r0, [r11, #{ceilings} + {EXPENDABLE}]
    b       .Lplan_down

@ Takes off what lies wholly above or below the screen, 8 lines at a time. r0 = its bottom.
.Lplan_clip_down:
    cmp     r0, #256
    bls     1f
    rsb     r0, r2, #256                @ y has wrapped
    bic     r0, r0, #7
    sub     r1, r1, r0
    sub     r2, r2, #256
    add     r2, r2, r0
    b       .Lplan_across
1:  sub     r0, r0, #{HEIGHT}
    bic     r0, r0, #7
    sub     r1, r1, r0
    cmp     r2, #{HEIGHT}
    blo     .Lplan_across
.Lplan_off_screen:
    mov     r0, #{OFF_SCREEN}
    strh    r0, [r10, #-2]
    b       .Lplan_next

.Lplan_clip_across:
    cmp     r4, #{WIDTH}
    movlo   r5, #{WIDTH} - 1
    blo     .Lplan_floor
    mov     r4, #0                      @ x has wrapped
    subs    r5, r5, #512
    bhs     .Lplan_floor
    b       .Lplan_off_screen

.Lplan_band_full:
    sub     lr, r8, r11
    cmp     lr, #{PINNED}
    bne     .Lplan_left_out
    ldr     lr, [r7, #{pinned_end}]
    cmp     r0, lr
    blo     .Lplan_take
.Lplan_left_out:
    mov     r0, #{LEFT_OUT}
    strh    r0, [r10, #-2]
    ldr     r0, [r8, #{left_out}]
    add     r0, r0, #1
    str     r0, [r8, #{left_out}]
    ldr     r1, [r11, #{run_end}]
    cmp     r10, r1
    ldrne   r0, [r10]
    orrne   r9, r9, r0
    tst     r9, #{AFFINE}
    tsteq   r9, #{CONTINUES}
    strne   r11, [r11, #{may_be_broken}]
    sub     r0, r8, r11
    cmp     r0, #{EXPENDABLE}
    ldrne   r0, [r11, #{heights} + {EXPENDABLE}]
    cmpne   r0, #0
    beq     .Lplan_next
    mov     r0, #0
.Lplan_return:
    pop     {{r4-r11, lr}}
    bx      lr
    .size __vblank_multiplex_plan, . - __vblank_multiplex_plan
    .popsection
