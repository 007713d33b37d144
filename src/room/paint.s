@ The inner loops of paint.rs, which describes the jobs and defines what each must write.
@ A cell's "extras" are its bits above the index: a bank in 10-13, and flips in 14 and 15.

@ r0 = a `Line`, r1 = the tiles of its first cell to skip. In the loops:
@   r1 = the next tile in the table, r4 = minus the tiles left in its cell, and the job's first ten
@   fields in r2, r3, r5, r7-r12 and lr.
    .equ .Lpaint_job, 12            @ where the two arguments lie on the stack
    .equ .Lpaint_skip, 16
    .pushsection .iwram.text.vblank_paint_line, "ax", %progbits
    .arm
    .balign 4
    .global __vblank_paint_line
    .type __vblank_paint_line, %function
__vblank_paint_line:
    push    {{r0, r1, r4-r11, lr}}
    ldm     r0, {{r2, r3, r5, r7-r12, lr}}
    push    {{r2, r3, r5}}
    ldrh    r0, [r11], r12

1:  ldr     r4, [sp, #.Lpaint_job]  @ the first cell, or one with extras
    ldr     r6, [r4, #{index_mask}]
    and     r1, r0, r6
    mla     r1, r5, r1, lr
    bic     r5, r0, r6
    ldr     r0, [r4, #{flip}]
    tst     r5, r0
    ldrne   r6, [r4, #{flipped_along}]
    addne   r1, r1, r6
    rsbne   r2, r2, #0
    bic     r0, r5, r0
    tst     r0, #{flip_x} | {flip_y}
    ldrne   r6, [r4, #{flipped_across}]
    addne   r1, r1, r6
    ldr     r6, [sp, #.Lpaint_skip] @ the tiles to skip, once
    add     r4, r6, r3, asr #16
    cmp     r6, #0
    mlane   r1, r2, r6, r1
    movne   r6, #0
    strne   r6, [sp, #.Lpaint_skip]
    and     r0, r5, #{bank}
    add     r3, r3, r0, lsl #2
    mov     r5, r5, lsr #14
2:  ldrh    r0, [r1], r2
    eor     r0, r0, r5, lsl #10
    add     r0, r0, r3
    and     r6, r7, r9
    strh    r0, [r10, r6]
    adds    r7, r7, r8              @ it ends above 0, as the place has moved on
    addsmi  r4, r4, #1
    bmi     2b
    ldm     sp, {{r2, r3, r5}}
    bne     5f

3:  ldrh    r0, [r11], r12
    cmp     r0, #{least_extra}
    bhs     1b
    mla     r1, r0, r5, lr          @ a cell with no extras
    mov     r4, r3, asr #16
4:  ldrh    r0, [r1], r2
    add     r0, r0, r3
    and     r6, r7, r9
    strh    r0, [r10, r6]
    adds    r7, r7, r8
    addsmi  r4, r4, #1
    bmi     4b
    beq     3b
5:  add     sp, sp, #.Lpaint_skip + 4
    pop     {{r4-r11, lr}}
    bx      lr
    .size __vblank_paint_line, . - __vblank_paint_line
    .popsection

@ r0 = a `Block` of 2x2 metatiles. In the loops:
@   r2 and r3 = a metatile's top and bottom, r4-r12 = the job's, lr = the end of the row's entries.
    .pushsection .iwram.text.vblank_paint_pairs, "ax", %progbits
    .arm
    .balign 4
    .global __vblank_paint_pairs
    .type __vblank_paint_pairs, %function
__vblank_paint_pairs:
    push    {{r4-r11, lr}}
    ldm     r0, {{r4-r12}}
1:  add     lr, r11, r5, lsl #1
    b       4f

2:  add     r0, r8, r0, lsl #3      @ a cell with no extras
    ldm     r0, {{r2, r3}}
3:  add     r2, r2, r10
    add     r3, r3, r10
    str     r3, [r11, r12]
    str     r2, [r11], #4
4:  cmp     r11, lr
    ldrhlo  r0, [r4], #2
    cmplo   r0, #{least_extra}
    blo     2b
    cmp     r11, lr
    bne     5f
    add     r4, r4, r7
    sub     r11, r11, r5, lsl #1
    add     r11, r11, r12, lsl #1
    subs    r6, r6, #1
    bne     1b
    pop     {{r4-r11, lr}}
    bx      lr

5:  bic     r1, r0, r9              @ a cell with extras
    and     r0, r0, r9
    add     r0, r8, r0, lsl #3
    ldm     r0, {{r2, r3}}
    tst     r1, #{flip_x}
    movne   r2, r2, ror #16
    movne   r3, r3, ror #16
    tst     r1, #{flip_y}
    movne   r0, r2
    movne   r2, r3
    movne   r3, r0
    and     r0, r1, #{bank}
    eor     r1, r1, r0
    orr     r0, r0, r0, lsl #16     @ r0 = the bank, twice
    orr     r1, r1, r1, lsl #16     @ r1 = the flips, twice
    eor     r2, r2, r1, lsr #4
    eor     r3, r3, r1, lsr #4
    add     r2, r2, r0, lsl #2
    add     r3, r3, r0, lsl #2
    b       3b
    .size __vblank_paint_pairs, . - __vblank_paint_pairs
    .popsection

@ r0 = an `EntryLine`, whose fields go to r0-r5 and r12.
    .pushsection .iwram.optional.paint_entries, "ax", %progbits
    .arm
    .balign 4
    .global __vblank_paint_entry_line
    .type __vblank_paint_entry_line, %function
__vblank_paint_entry_line:
    push    {{r4-r7}}
    ldm     r0, {{r0-r5, r12}}
    cmp     r1, #{in_words}
    beq     3f
1:  ldrh    r6, [r0], r1
    add     r6, r6, r2
    and     r7, r3, r5
    strh    r6, [r12, r7]
    adds    r3, r3, r4
    ldrhmi  r6, [r0], r1
    addmi   r6, r6, r2
    andmi   r7, r3, r5
    strhmi  r6, [r12, r7]
    addsmi  r3, r3, r4
    bmi     1b
2:  pop     {{r4-r7}}
    bx      lr

3:  ldr     r6, [r0], #4            @ two entries at a time
    add     r6, r6, r2
    and     r7, r3, r5
    str     r6, [r12, r7]
    adds    r3, r3, r4, lsl #1
    bmi     3b
    b       2b
    .size __vblank_paint_entry_line, . - __vblank_paint_entry_line

@ r0 = a `Block` of ready-made entries, whose fields go to r4-r12.
    .global __vblank_paint_entry_block
    .type __vblank_paint_entry_block, %function
__vblank_paint_entry_block:
    push    {{r4-r11}}
    ldm     r0, {{r4-r12}}
    add     r7, r7, r5
1:  mov     r1, r5
2:  subs    r1, r1, #4
    ldr     r0, [r4, r1]
    add     r0, r0, r10
    str     r0, [r11, r1]
    bne     2b
    add     r4, r4, r7
    add     r11, r11, r12
    subs    r6, r6, #1
    bne     1b
    pop     {{r4-r11}}
    bx      lr
    .size __vblank_paint_entry_block, . - __vblank_paint_entry_block
    .popsection
