@ Per-line effects, as threaded code: each routine ends by loading the next `Row` of the program.
@ r12 = that row, r2 = its destination, r3 = its table, r1 = 2 × the line being set, r0 = I/O base.

    .pushsection .iwram.text.vblank_raster, "awx", %progbits
    .arm
    .balign 4

@ Starts the transfers, and sets line 0. If VBlank was held up until the picture had begun, the
@ effects join in from the next line.
    .global __vblank_raster_start
    .type __vblank_raster_start, %function
__vblank_raster_start:
    push    {{r4, r5}}
    mov     r0, #{IO}
    ldr     r1, [r0, #{DISPSTAT}]   @ DISPSTAT | VCOUNT << 16
    movs    r2, r1, lsr #2          @ carry = this line's HBlank has begun
    mov     r1, r1, lsr #16
    adc     r1, r1, #0
    cmp     r1, #{LINES}
    movhs   r1, #0                  @ r1 = the lines that are past
    ldr     r12, ={program} + {transfers}
    ldr     r2, [r12, #{by_interrupt} - {transfers}]
    str     r2, .Lfirst_row
1:  ldm     r12!, {{r0, r2-r5}}     @ a `Transfer`
    cmp     r0, #0
    mlane   r3, r2, r1, r3
    stmne   r0, {{r3-r5}}
    bne     1b
    pop     {{r4, r5}}
    adr     r2, __vblank_raster_hblank
    ldr     r3, =__vblank_irq_state
    str     r2, [r3, #{hblank_entry}]
    cmp     r1, #0
    bxne    lr
    ldr     r12, ={program} + {rows}
    ldm     r12!, {{r2, r3, pc}}

    .global __vblank_raster_stop
    .type __vblank_raster_stop, %function
__vblank_raster_stop:
    ldr     r12, ={program} + {transfers}
    mov     r1, #0
1:  ldr     r0, [r12], #{transfer_size}
    cmp     r0, #0
    strhne  r1, [r0, #{DMA_CONTROL}]
    bne     1b
    ldr     r2, =__vblank_irq_hblank_unless_held
    ldr     r3, =__vblank_irq_state
    str     r2, [r3, #{hblank_entry}]
    bx      lr

@ The dispatcher jumps here.
__vblank_raster_hblank:
    ldrh    r1, [r0, #{VCOUNT}]
    cmp     r1, #{LINES} - 1
    bhs     __vblank_irq_hblank_unless_held
    ldr     r12, .Lfirst_row
    mov     r1, r1, lsl #1
    add     r1, r1, #2
    ldm     r12!, {{r2, r3, pc}}

    .global __vblank_raster_halfword
__vblank_raster_halfword:
    ldrh    r3, [r3, r1]
    strh    r3, [r2]
    ldm     r12!, {{r2, r3, pc}}

    .global __vblank_raster_end
__vblank_raster_end:
    cmp     r1, #0
    bne     __vblank_irq_hblank_unless_held
    bx      lr

@ The program's `by_interrupt`, where one load reaches it.
.Lfirst_row:
    .word   0
    .ltorg
    .size __vblank_raster_start, __vblank_raster_stop - __vblank_raster_start
    .size __vblank_raster_stop, __vblank_raster_hblank - __vblank_raster_stop
    .type __vblank_raster_hblank, %function
    .size __vblank_raster_hblank, . - __vblank_raster_hblank
    .popsection

    .pushsection .iwram.text.vblank_raster_word, "ax", %progbits
    .arm
    .balign 4
    .global __vblank_raster_word
    .type __vblank_raster_word, %function
__vblank_raster_word:
    ldr     r3, [r3, r1, lsl #1]
    str     r3, [r2]
    ldm     r12!, {{r2, r3, pc}}
    .size __vblank_raster_word, . - __vblank_raster_word
    .popsection

    .pushsection .iwram.text.vblank_raster_affine, "ax", %progbits
    .arm
    .balign 4
    .global __vblank_raster_affine
    .type __vblank_raster_affine, %function
__vblank_raster_affine:
    add     r3, r3, r1, lsl #3
    .rept 4
    ldr     r0, [r3], #4
    str     r0, [r2], #4
    .endr
    mov     r0, #{IO}
    ldm     r12!, {{r2, r3, pc}}
    .size __vblank_raster_affine, . - __vblank_raster_affine
    .popsection
