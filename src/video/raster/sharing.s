@ Copies a halfword for each line, from r2 in steps of r3 bytes to r0 in steps of r1.

    .pushsection .iwram.optional.vblank_raster_copy_column, "ax", %progbits
    .arm
    .balign 4
    .global __vblank_raster_copy_column
    .type __vblank_raster_copy_column, %function
__vblank_raster_copy_column:
    push    {{r4}}
    mov     r4, #{LINES}
1:  .rept 4
    ldrh    r12, [r2], r3
    strh    r12, [r0], r1
    .endr
    subs    r4, r4, #4
    bne     1b
    strh    r12, [r0]               @ what DMA writes after the last line stays for the next frame
    pop     {{r4}}
    bx      lr
    .size __vblank_raster_copy_column, . - __vblank_raster_copy_column
    .popsection
