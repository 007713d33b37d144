@ Adds up characters until one does not fit. r0 = the text, r1 = its end, r2 = the `Measure`,
@ r3 = the font. It returns where it stopped.
@ r4 = the width, r5 = the digest, r6 = the reach, r7 = the room, r8 = the byte to stop at,
@ r9 = the ASCII glyphs, r10 = the end of what fits.

    .pushsection .iwram.optional.text_measure, "ax", %progbits
    .arm
    .balign 4
    .global __vblank_measure_glyphs
    .type __vblank_measure_glyphs, %function
__vblank_measure_glyphs:
    push    {{r4-r10, lr}}
    ldmia   r2, {{r4-r8}}
    ldr     r9, [r3, #{ascii}]
.Lmeasure_next:
    mov     r10, r0
    cmp     r0, r1
    bhs     .Lmeasure_done
    ldrb    lr, [r0], #1
    cmp     lr, r8
    subne   r12, lr, #{first_ascii}
    cmpne   r12, #{ascii_count}
    bhs     .Lmeasure_rare
    add     r12, r9, r12, lsl #3
.Lmeasure_found:
    ldr     lr, [r12, #4]                   @ the second word of a `Glyph`
    add     r4, r4, lr, lsr #{advance_shift}
    orr     r6, r6, lr
    add     r5, r5, r12                     @ Jenkins's one-at-a-time hash, of where the glyphs lie
    add     r5, r5, r5, lsl #10
    eor     r5, r5, r5, lsr #6
    cmp     r4, r7
    ble     .Lmeasure_next
    sub     r4, r4, lr, lsr #{advance_shift}
.Lmeasure_done:
    stmia   r2, {{r4-r6}}
    mov     r0, r10
    pop     {{r4-r10, lr}}
    bx      lr

.Lmeasure_rare:
    cmp     lr, r8
    cmpne   lr, #{line_feed}
    beq     .Lmeasure_done
    mov     r0, r10
    push    {{r0-r3}}
    mov     r0, r3
    mov     r1, sp                          @ it moves the pushed r0 past the character
    bl      {rare_glyph}
    mov     r12, r0
    pop     {{r0-r3}}
    b       .Lmeasure_found
    .size __vblank_measure_glyphs, . - __vblank_measure_glyphs
    .popsection
