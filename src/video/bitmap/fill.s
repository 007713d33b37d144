@ Fills a run of pixels on each of some rows.
@ r0 = the `Rows`, r1 = the first `Run`, r2 = the bytes to the next one, r3 = a word of the pixel.

    .pushsection .iwram.optional.bitmap_fill, "ax", %progbits
    .arm
    .balign 4
    .global __vblank_fill_rows
    .type __vblank_fill_rows, %function
__vblank_fill_rows:
    push    {{r4-r11}}
    ldr     r9, [r0, #{count}]
    ldr     r10, [r0, #{stride}]
    ldr     r11, [r0, #{shift}]
    ldr     r0, [r0, #{first}]
    mov     r4, r3
    mov     r5, r3
    mov     r6, r3
1:  ldrb    r7, [r1, #{start}]
    ldrb    r8, [r1, #{end}]
    subs    r8, r8, r7
    ble     3f
    add     r7, r0, r7, lsl r11     @ r7 = the address
    mov     r8, r8, lsl r11         @ r8 = the bytes to go

    tst     r7, #1                  @ a lone byte at either end is stored with its neighbour
    ldrbne  r12, [r7, #-1]!
    orrne   r12, r12, r3, lsl #8
    strhne  r12, [r7], #2
    subne   r8, r8, #1
    tst     r8, #1
    ldrbne  r12, [r7, r8]
    movne   r12, r12, lsl #8
    orrne   r12, r12, r3, lsr #24
    subne   r8, r8, #1
    strhne  r12, [r7, r8]

    tst     r7, #2
    cmpne   r8, #0
    strhne  r3, [r7], #2
    subne   r8, r8, #2
    subs    r8, r8, #32
2:  stmhs   r7!, {{r3-r6}}
    stmhs   r7!, {{r3-r6}}
    subshs  r8, r8, #32
    bhs     2b
    movs    r8, r8, lsl #28         @ carry = 16 bytes left, negative = 8
    stmcs   r7!, {{r3-r6}}
    stmmi   r7!, {{r3, r4}}
    movs    r8, r8, lsl #2          @ carry = 4, negative = 2
    strcs   r3, [r7], #4
    strhmi  r3, [r7]

3:  add     r0, r0, r10
    add     r1, r1, r2
    subs    r9, r9, #1
    bne     1b
    pop     {{r4-r11}}
    bx      lr
    .size __vblank_fill_rows, . - __vblank_fill_rows
    .popsection
