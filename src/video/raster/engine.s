@ Per-line effects, as threaded code: a program is rows of (destination, data, routine), and each
@ routine ends by loading the next row. r12 = that row, r1 = 2 × the line being set, r0 = I/O base.

    .pushsection .iwram.text.vblank_raster, "ax", %progbits
    .arm
    .balign 4

@ Sets line 0 and starts the DMA, in VBlank.
    .global __vblank_raster_start
    .type __vblank_raster_start, %function
__vblank_raster_start:
    adr     r1, __vblank_raster_hblank
    ldr     r2, =__vblank_irq_state
    str     r1, [r2, #8]            @ hblank_entry
    ldr     r12, .Lprogram
    ldmdb   r12, {{r1-r3}}
    ldr     r0, =0x040000B0
    stm     r0, {{r1-r3}}             @ DMA 0
    mov     r1, #0
    ldm     r12!, {{r2, r3, pc}}

    .global __vblank_raster_stop
    .type __vblank_raster_stop, %function
__vblank_raster_stop:
    ldr     r0, =0x040000B0
    mov     r1, #0
    strh    r1, [r0, #10]           @ DMA0CNT_H
    ldr     r1, =__vblank_irq_hblank
    ldr     r2, =__vblank_irq_state
    str     r1, [r2, #8]
    bx      lr

@ The dispatcher jumps here. The first row is the DMA's.
__vblank_raster_hblank:
    ldrh    r1, [r0, #6]            @ VCOUNT
    cmp     r1, #159
    bhs     __vblank_irq_hblank
    ldr     r12, .Lsecond_row
    mov     r1, r1, lsl #1
    add     r1, r1, #2
    ldm     r12!, {{r2, r3, pc}}

    .global __vblank_raster_halfword
__vblank_raster_halfword:
    ldrh    r3, [r3, r1]
    strh    r3, [r2]
    ldm     r12!, {{r2, r3, pc}}

    .global __vblank_raster_word
__vblank_raster_word:
    ldr     r3, [r3, r1, lsl #1]
    str     r3, [r2]
    ldm     r12!, {{r2, r3, pc}}

    .global __vblank_raster_affine
__vblank_raster_affine:
    add     r3, r3, r1, lsl #3
    .rept 4
    ldr     r0, [r3], #4
    str     r0, [r2], #4
    .endr
    mov     r0, #0x04000000
    ldm     r12!, {{r2, r3, pc}}

    .global __vblank_raster_end
__vblank_raster_end:
    cmp     r1, #0
    bne     __vblank_irq_hblank
    bx      lr

.Lprogram:      .word {program} + 12
.Lsecond_row:   .word {program} + 24
    .ltorg
    .size __vblank_raster_start, . - __vblank_raster_start
    .popsection
