@ Splits. The VCount interrupt comes at the start of the line before one, which leaves time to aim
@ at the next, and then waits for HBlank. The writes are threaded code, as in engine.s.

    .pushsection .iwram.text.vblank_split, "ax", %progbits
    .arm
    .balign 4

@ The dispatcher jumps here, with r0 = the I/O base and r1 = the VCount bit.
    .global __vblank_split_vcount
    .type __vblank_split_vcount, %function
__vblank_split_vcount:
    add     r12, r0, #0x200
    ldrh    r2, [r12, #8]           @ IME
    tst     r2, #1
    bxeq    lr
    strh    r1, [r12, #2]           @ IF
    push    {{r4, r5, lr}}
    ldr     r3, [r0, #4]
    mov     r2, r3, lsr #8
    and     r2, r2, #0xFF           @ r2 = the line aimed at
    mov     r3, r3, lsr #16         @ r3 = VCOUNT
    ldr     r12, =__vblank_irq_state
    ldrh    r4, [r12, #16]
    cmp     r4, r2
    subne   r4, r4, r3
    moveq   r4, #0                  @ r4 = 0 if the game's handler is due
    mov     r5, #0                  @ r5 = the split's program, if one is due
    ldrh    r1, [r12, #18]
    cmp     r1, r2
    bne     1f
    cmp     r3, r2
    rsbshs  r3, r3, #158            @ a split that is late is still made, but not in VBlank
    blo     1f
    ldr     r3, ={next}
    ldr     r1, [r3]
    ldm     r1!, {{r2, r5}}         @ the following split's line, and this one's program
    str     r1, [r3]
    strh    r2, [r12, #18]
1:  bl      __vblank_irq_aim        @ leaves the I/O base in r0
    movs    r12, r5
    beq     3f
    adr     lr, 4f
2:  ldrh    r1, [r0, #4]
    tst     r1, #2
    beq     2b
    ldm     r12!, {{r2, r3, pc}}
4:  ldr     r1, [r0, #0x200]        @ IE
    tst     r1, #2
    ldrne   r1, =__vblank_irq_state
    movne   lr, pc
    ldrne   pc, [r1, #8]            @ hblank_entry, which need not wait for its own interrupt
3:  cmp     r4, #0
    pop     {{r4, r5, lr}}
    bxne    lr
    mov     r0, #0x04000000
    add     r12, r0, #0x200
    mov     r1, #4
    b       __vblank_irq_acknowledged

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
    .size __vblank_split_vcount, . - __vblank_split_vcount
    .popsection
