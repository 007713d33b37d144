@ Copies r2 bytes from save memory at r1 to r0. The chip shares its pins with the ROM, so the code
@ that reads it must run from RAM.

    .pushsection .ewram.text.vblank_save_read, "ax", %progbits
    .thumb
    .balign 2
    .global __vblank_save_read
    .type __vblank_save_read, %function
    .thumb_func
__vblank_save_read:
    b       2f
1:  ldrb    r3, [r1, r2]
    strb    r3, [r0, r2]
2:  subs    r2, #1
    bhs     1b
    bx      lr
    .size __vblank_save_read, . - __vblank_save_read
    .popsection
