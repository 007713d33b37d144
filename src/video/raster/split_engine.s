@ Splits. A line event comes at the start of the line before one, and waits for HBlank. The writes
@ are threaded code, as in engine.s.

    .pushsection .iwram.text.vblank_split, "ax", %progbits
    .arm
    .balign 4

@ The event's routine.
    .global __vblank_split_event
    .type __vblank_split_event, %function
__vblank_split_event:
    mov     r1, #{IO}
    ldrh    r2, [r1, #{VCOUNT}]
    cmp     r2, r0
    rsbshs  r2, r2, #{LINES} - 2    @ a split that is late is still made, but not in VBlank
    ldrlo   r0, ={NO_LINE}
    bxlo    lr
    push    {{r4, lr}}
    ldr     r3, ={next}
    ldr     r2, [r3]
    ldr     r4, [r2, #{next_line}]
    ldr     r12, [r2, #{program}]
    add     r2, r2, #{group_size}
    str     r2, [r3]
    adr     lr, 2f
1:  ldrh    r2, [r1, #{DISPSTAT}]
    tst     r2, #{IN_HBLANK}
    beq     1b
    ldm     r12!, {{r2, r3, pc}}
2:  bl      __vblank_irq_hblank_now
    mov     r0, r4
    pop     {{r4, lr}}
    bx      lr

@ Runs the program at r0.
    .global __vblank_split_run
    .type __vblank_split_run, %function
__vblank_split_run:
    mov     r12, r0
    ldm     r12!, {{r2, r3, pc}}

    .global __vblank_split_halfword
__vblank_split_halfword:
    strh    r3, [r2]
    ldm     r12!, {{r2, r3, pc}}

    .global __vblank_split_word
__vblank_split_word:
    str     r3, [r2]
    ldm     r12!, {{r2, r3, pc}}

    .global __vblank_split_end
__vblank_split_end:
    bx      lr
    .ltorg
    .size __vblank_split_event, __vblank_split_run - __vblank_split_event
    .size __vblank_split_run, . - __vblank_split_run
    .popsection
