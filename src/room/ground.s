@ The quick routines of ground.rs, which says what each gives. r0 is the `Ground` throughout.
@ A pixel's cell is the upper word of its product with the reciprocal of the cell's size.

    .pushsection .iwram.optional.ground, "ax", %progbits
    .arm
    .balign 4

@ Moves \start by \by, or up to the line of cells that it would enter if one of those blocks it.
@ Leaves in \by the side on which it was stopped, or 0. A span is a length less one.
    .macro GROUND_AXIS down, start, span, by, other, other_span, forward, back
    cmp     \by, #0
    mov     r8, \start
    addgt   r8, r8, \span           @ the leading edge
    add     r9, r8, \by             @ and where it is going
    eor     r12, r8, r9
    movs    r12, r12, lsr #{tile_shift}
    beq     1f
    ldr     r10, [r0, #{reciprocal} + 4 * \down]
    mov     r8, r8, lsr #8
    umull   r12, r1, r10, r8
    mov     r9, r9, lsr #8
    umull   r12, r11, r10, r9       @ r11 = the line that it enters
    cmp     r1, r11
    beq     1f
    ldr     r10, [r0, #{reciprocal} + 4 - 4 * \down]
    mov     r1, \other, lsr #8
    umull   r12, r8, r10, r1        @ r8 to r9 = the cells of the line that it covers
    add     r1, \other, \other_span
    mov     r1, r1, lsr #8
    umull   r12, r9, r10, r1
    ldr     r10, [r0, #{width}]
    .if \down
    mla     r8, r10, r11, r8
    mla     r9, r10, r11, r9
    mov     r10, #1
    cmp     \by, #0
    mov     r11, #{solid}
    movgt   r11, #{one_way}
    .else
    mla     r8, r10, r8, r11
    mla     r9, r10, r9, r11
    mov     r11, #{solid}
    .endif
    bl      .Lground_scan
    bcc     1f
    cmp     \by, #0
    addgt   r8, \start, \span       @ the leading edge goes to the end of its tile
    mvngt   r8, r8
    movle   r8, \start
    mov     r8, r8, lsl #32 - {tile_shift}
    addgt   \start, \start, r8, lsr #32 - {tile_shift}
    suble   \start, \start, r8, lsr #32 - {tile_shift}
    movgt   \by, #\forward
    movle   \by, #\back
    b       2f
1:  add     \start, \start, \by
    mov     \by, #0
2:
    .endm

@ r1 = the body, r2 and r3 = the move. Then r4 and r5 = its corner, r6 and r7 = its spans.
    .global __vblank_ground_sweep
    .type __vblank_ground_sweep, %function
__vblank_ground_sweep:
    push    {{r1, r4-r11, lr}}
    ldm     r1, {{r4-r7}}
    add     r8, r0, #{swept_extent}
    ldm     r8, {{r8, r9}}
    subs    r6, r6, #1
    movlt   r6, #0
    subs    r7, r7, #1
    movlt   r7, #0
    add     r12, r2, #{step}        @ each test leaves "higher" only if all so far have passed
    cmp     r12, #2 * {step}
    addls   r12, r3, #{step}
    cmpls   r12, #2 * {step}
    bhi     .Lground_decline
    subs    r8, r8, r6
    cmphi   r8, r4
    addhi   r12, r4, r2
    cmphi   r8, r12
    subshi  r9, r9, r7
    cmphi   r9, r5
    addhi   r12, r5, r3
    cmphi   r9, r12
    bls     .Lground_decline
    GROUND_AXIS 0, r4, r6, r2, r5, r7, {right}, {left}
    GROUND_AXIS 1, r5, r7, r3, r4, r6, {floor}, {ceiling}
    ldr     r1, [sp]
    stm     r1, {{r4, r5}}
    orr     r0, r2, r3
.Lground_done:
    pop     {{r1, r4-r11, lr}}
    bx      lr
.Lground_decline:
    mvn     r0, #0
    b       .Lground_done
    .size __vblank_ground_sweep, . - __vblank_ground_sweep
    .purgem GROUND_AXIS

@ r1 and r2 = the corner, r3 = the query. Then r2 = the last cell of row r3, r4 = the last row,
@ r5 = the last column, r6 = the first less the last, r7 = the room's width, lr = the least code,
@ r8 = the column less the last.
    .global __vblank_ground_find
    .type __vblank_ground_find, %function
__vblank_ground_find:
    push    {{r4-r8, lr}}
    and     lr, r3, #255
    mov     r4, r3, lsl #{span_bits}
    ldm     r0, {{r5-r8}}
    adds    r3, r1, r3, lsr #32 - {span_bits}
    addscc  r4, r2, r4, lsr #32 - {span_bits}
    cmpcc   r3, r5, lsr #8
    cmpcc   r4, r6, lsr #8
    movcs   r0, #{unknown}
    bcs     4f
    umull   r12, r5, r7, r3
    umull   r12, r6, r7, r1
    umull   r12, r3, r8, r2
    umull   r12, r4, r8, r4
    add     r12, r0, #{codes}
    ldm     r12, {{r1, r7, r12}}
    mla     r2, r7, r3, r5
    sub     r6, r6, r5
    cmp     r12, #0
    bne     5f
    add     r2, r2, r1
1:  mov     r8, r6
2:  ldrb    r12, [r2, r8]
    cmp     r12, lr
    bhs     8f
    adds    r8, r8, #1
    ble     2b
    cmp     r3, r4
    add     r3, r3, #1
    add     r2, r2, r7
    blo     1b
3:  mov     r0, #{none}
4:  pop     {{r4-r8, lr}}
    bx      lr

5:  push    {{r9-r11}}
    mov     r10, #1
    mov     r11, lr
6:  add     r8, r2, r6
    mov     r9, r2
    bl      .Lground_scan_changed
    bcs     7f
    add     r3, r3, #1
    add     r2, r2, r7
    cmp     r4, r3
    bhs     6b
7:  pop     {{r9-r11}}
    bcc     3b
    sub     r8, r8, r2
8:  add     r0, r5, r8
    orr     r0, r0, r3, lsl #16
    b       4b

@ Sets the carry if any cell from r8 to r9, in steps of r10, has a code of r11 or more, and leaves
@ r8 at it. Changes r1 and r12.
.Lground_scan:
    ldr     r1, [r0, #{codes}]
    ldr     r12, [r0, #{changes}]
    cmp     r12, #0
    bne     .Lground_scan_changed
1:  ldrb    r12, [r1, r8]
    cmp     r12, r11
    bxhs    lr
    add     r8, r8, r10
    cmp     r9, r8
    bhs     1b
    bx      lr

@ The same with r1 = the codes, and r12 = the table of changes. r2 = the cell's number there,
@ r3 = a link, r4 = a change.
.Lground_scan_changed:
    push    {{r2-r5}}
3:  ldr     r2, [r0, #{first}]
    ldr     r4, .Lground_spread
    add     r2, r2, r8
    mul     r3, r4, r2
    mov     r3, r3, lsr #{bucket_shift}
    add     r3, r3, r3
    ldrh    r3, [r12, r3]
4:  cmp     r3, #0
    ldrbeq  r3, [r1, r8]
    beq     5f
    add     r3, r3, r3, lsl #1
    add     r4, r12, r3, lsl #2
    add     r4, r4, #{list}
    ldr     r5, [r4, #{key}]
    cmp     r2, r5, lsr #{layer_bits}
    ldrhne  r3, [r4, #{next}]
    bne     4b
    ldrb    r3, [r4, #{code}]
5:  cmp     r3, r11
    bhs     6f
    add     r8, r8, r10
    cmp     r9, r8
    bhs     3b
6:  pop     {{r2-r5}}
    bx      lr
.Lground_spread:
    .word   {spread}
    .size __vblank_ground_find, . - __vblank_ground_find
    .popsection
