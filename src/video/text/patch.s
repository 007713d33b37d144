@ Draws a run of characters into a patch. r0 = the `Brush`, which also holds the loop's state.
@
@ A glyph is one or more strips, each 8 pixels wide with a word for each row, and an empty one
@ after an odd number. A strip lands astride two columns: shifted left into one, and what spills over
@ shifted right into the next.
@
@ For a strip: r1 = its rows, r2 and r3 = the two columns, r4 = the rows left,
@ r5 and r6 = two rows, r9 and r10 = the two shifts, r11 = the loop that draws them.
@ Always: r12 = the ink, lr = the edge less twice the ink.

    .pushsection .iwram.optional.text_glyphs, "ax", %progbits
    .arm
    .balign 4
    .global __vblank_draw_glyphs
    .type __vblank_draw_glyphs, %function
__vblank_draw_glyphs:
    push    {{r3-r11, lr}}
    add     r1, r0, #{colors}
    ldmia   r1, {{r2, r12, lr}}             @ the blend, the ink and the edge
    adr     r10, .Lglyphs_one_column
    adr     r11, .Lglyphs_two_columns
    cmp     r2, #{recolor}
    adreq   r11, .Lglyphs_recolor
    adrhi   r11, .Lglyphs_cover
    movhs   r10, r11
    stmdb   r1, {{r10, r11}}
    b       .Lglyphs_next

@ A pixel is 0, 1 or 2. Times the ink, plus its upper bit times lr, it is nothing, ink or edge.
.Lglyphs_recolor:
    ldr     r8, .Lglyphs_low_bits
    and     r7, r8, r5, lsr #1
    mul     r10, r5, r12
    mla     r5, r7, lr, r10
    and     r7, r8, r6, lsr #1
    mul     r10, r6, r12
    mla     r6, r7, lr, r10
    rsb     r10, r9, #32
.Lglyphs_two_columns:
    ldmia   r3, {{r7, r8}}
    eor     r7, r7, r5, lsr r10
    eor     r8, r8, r6, lsr r10
    stmia   r3!, {{r7, r8}}
.Lglyphs_one_column:
    ldmia   r2, {{r7, r8}}
    eor     r7, r7, r5, lsl r9
    eor     r8, r8, r6, lsl r9
    stmia   r2!, {{r7, r8}}
    subs    r4, r4, #2
    ldmiagt r1!, {{r5, r6}}
    bxgt    r11

@ r1 = the text, r2 = the pen, r3 = the width of the latest strip and those after it, r4 = the
@ text's end, r5 = the patch, r6 = its columns, r7 = the ASCII glyphs, r8 = the font's words,
@ r9 = the patch's stride, r10 and r11 = the loops for a strip in one column and in two.
.Lglyphs_next:
    ldmia   r0, {{r1-r11}}
    subs    r3, r3, #8
    bgt     .Lglyphs_wide
    cmp     r1, r4
    bhs     .Lglyphs_done
    ldrb    r3, [r1], #1
    sub     r3, r3, #{first_ascii}
    cmp     r3, #{ascii_count}
    bhs     .Lglyphs_rare
    add     r7, r7, r3, lsl #3
.Lglyphs_found:
    ldmia   r7, {{r4, r7}}                  @ a `Glyph`
    ands    r3, r4, #0xFF                   @ its width
    add     r2, r2, r7, lsr #{advance_shift}
    stmia   r0, {{r1-r3}}
    beq     .Lglyphs_next
    sub     r2, r2, r7, lsr #{advance_shift}
    mov     r1, r7, lsl #24
    add     r2, r2, r1, asr #24             @ its left
    mov     r4, r4, lsr #8
    add     r1, r8, r4, lsl #2              @ its words
    and     r4, r7, #{top_mask}
    add     r5, r5, r4, lsr #6              @ its top
    mov     r4, r7, lsr #16
    and     r4, r4, #0xFF                   @ its height
    cmp     r3, #8
    bgt     .Lglyphs_save

@ r1 = the strip's rows, r2 = its left, r4 = its height, r5 = its top in the first column.
.Lglyphs_strip:
    mov     r7, r2, asr #3
    cmp     r7, r6
    bhs     .Lglyphs_next                   @ left or right of the patch
    and     r8, r2, #7
    add     r3, r3, r8
    cmp     r3, #8
    movle   r11, r10
    mla     r2, r9, r7, r5
    add     r3, r2, r9
    mov     r9, r8, lsl #2
    rsb     r10, r9, #32
    ldmia   r1!, {{r5, r6}}
    bx      r11

@ The next strip of a wide glyph follows from the one before, which is kept in the brush.
.Lglyphs_wide:
    str     r3, [r0, #{width}]
    add     r7, r0, #{strip}
    ldmia   r7, {{r1, r2, r4, r5}}
    and     r7, r4, #1
    add     r7, r7, r4
    add     r1, r1, r7, lsl #2
    add     r2, r2, #8
.Lglyphs_save:
    add     r7, r0, #{strip}
    stmia   r7, {{r1, r2, r4, r5}}
    b       .Lglyphs_strip

.Lglyphs_rare:
    sub     r1, r1, #1
    str     r1, [r0]
    push    {{r0, r2, r12, lr}}
    mov     r1, r0
    ldr     r0, [r0, #{font}]
    bl      {rare_glyph}
    mov     r7, r0
    pop     {{r0, r2, r12, lr}}
    ldr     r1, [r0]
    b       .Lglyphs_found

@ A row at a time: each pixel that is not 0 replaces what is under it. r6 = the mask of those.
.Lglyphs_cover:
    sub     r1, r1, #4
    ldr     r8, .Lglyphs_low_bits
1:  and     r7, r8, r5, lsr #1
    mul     r6, r5, r12
    mla     r5, r7, lr, r6
    orr     r6, r5, r5, lsr #2
    orr     r6, r6, r6, lsr #1
    and     r6, r6, r8
    rsb     r6, r6, r6, lsl #4
    ldr     r7, [r2]
    bic     r7, r7, r6, lsl r9
    orr     r7, r7, r5, lsl r9
    str     r7, [r2], #4
    ldr     r7, [r3]
    bic     r7, r7, r6, lsr r10
    orr     r7, r7, r5, lsr r10
    str     r7, [r3], #4
    subs    r4, r4, #1
    ldrgt   r5, [r1], #4
    bgt     1b
    b       .Lglyphs_next

.Lglyphs_done:
    pop     {{r3-r11, lr}}
    bx      lr
.Lglyphs_low_bits:
    .word   {low_bits}
    .size __vblank_draw_glyphs, . - __vblank_draw_glyphs
    .popsection
