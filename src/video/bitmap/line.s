@ Draws a line that has been clipped. r0 = the `Stroke`, r1 = the pixel, r2 = 0 if that is a byte.

    .macro vblank_line_step
    add     r0, r0, r4
    subs    r8, r8, r7
    addlo   r8, r8, r6
    addlo   r0, r0, r5
    .endm

    .macro vblank_line_byte
    eor     r12, r0, #1
    ldrb    r2, [r12]               @ the neighbour, which is written back with it
    tst     r0, #1
    orreq   r2, r1, r2, lsl #8
    orrne   r2, r2, r1, lsl #8
    and     r12, r12, r0
    strh    r2, [r12]
    vblank_line_step
    .endm

    .pushsection .iwram.optional.bitmap_line, "ax", %progbits
    .arm
    .balign 4
    .global __vblank_line
    .type __vblank_line, %function
__vblank_line:
    push    {{r4-r8}}
    ldr     r3, [r0, #{pixels}]
    ldr     r4, [r0, #{major_step}]
    ldr     r5, [r0, #{minor_step}]
    ldr     r6, [r0, #{major}]
    ldr     r7, [r0, #{minor}]
    ldr     r8, [r0, #{credit}]
    ldr     r0, [r0, #{address}]
    cmp     r2, #0
    bne     3f
    tst     r3, #1                  @ two pixels to a turn, so an odd count joins half way
    addne   r3, r3, #1
    bne     2f
1:  vblank_line_byte
2:  vblank_line_byte
    subs    r3, r3, #2
    bgt     1b
    b       4f

3:  strh    r1, [r0]
    vblank_line_step
    subs    r3, r3, #1
    bne     3b
4:  pop     {{r4-r8}}
    bx      lr
    .size __vblank_line, . - __vblank_line
    .popsection
