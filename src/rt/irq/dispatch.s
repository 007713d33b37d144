@ The interrupt dispatcher. The BIOS enters it in IRQ mode, with r0 = the I/O base and r0-r3, r12
@ and lr saved. Handlers run in System mode, on the main stack.

    .pushsection .iwram.text.vblank_irq, "awx", %progbits
    .arm
    .balign 4

@ `Dispatcher` in dispatch.rs. It lies beside the code so that one load reaches each field.
    .global __vblank_irq_state
__vblank_irq_state:
.Lwanted:       .word 0             @ the game's sources | the SDK's << 16
.Lheld:         .word 0
.Lhblank_entry: .word __vblank_irq_hblank
.Lvcount_entry: .word __vblank_irq_nested
.Llines:        .hword 0x1FF, 0x1FF @ the game's VCount line, and the next split's
.Lhandlers:     .space 14 * 4

    .global __vblank_irq
    .type __vblank_irq, %function
__vblank_irq:
    ldr     r1, [r0, #0x200]        @ IE | IF << 16
    and     r1, r1, r1, lsr #16     @ r1 = pending sources
    tst     r1, #2
    ldrne   pc, .Lhblank_entry
    tst     r1, #4
    movne   r1, #4
    ldrne   pc, .Lvcount_entry

@ Runs the handler of the lowest source in r1, with every other source let in.
    .global __vblank_irq_nested
__vblank_irq_nested:
    ldr     r2, [r0, #0x208]        @ IME
    rsb     r3, r1, #0
    ands    r1, r1, r3              @ r1 = that source
    tstne   r2, #1
    bxeq    lr                      @ it arrived just as it was being masked
    add     r12, r0, #0x200
    strh    r1, [r12, #2]           @ IF
    .global __vblank_irq_acknowledged
__vblank_irq_acknowledged:
    ldr     r2, .Lheld              @ r2 = the held sources, to put back
    orr     r3, r2, r1
    str     r3, .Lheld
    ldrh    r3, [r12]
    bic     r3, r3, r1
    strh    r3, [r12]               @ IE
    mrs     r3, spsr
    mov     r12, lr
    msr     cpsr_c, #0x1F           @ System mode, unmasked: keep the stretch above short
    push    {r2-r4, r12, lr}
    mov     r4, sp
    bic     sp, sp, #7

    msr     cpsr_c, #0x9F
    ldrh    r2, [r0, #-8]           @ the BIOS's record, which ends an IntrWait
    orr     r2, r2, r1
    strh    r2, [r0, #-8]
    msr     cpsr_c, #0x1F

    adr     r2, .Lhandlers
1:  movs    r1, r1, lsr #1
    addne   r2, r2, #4
    bne     1b
    ldr     r2, [r2]
    cmp     r2, #0
    movne   lr, pc
    bxne    r2

    mov     sp, r4
    pop     {r2-r4, r12, lr}
    mov     r0, #0x04000000
    add     r0, r0, #0x200
    msr     cpsr_c, #0x92           @ IRQ mode, masked
    msr     spsr_fsxc, r3
    str     r2, .Lheld
    ldr     r1, .Lwanted            @ read again: the handler may have changed it
    orr     r1, r1, r1, lsr #16
    bic     r1, r1, r2
    strh    r1, [r0]                @ IE
    bx      r12

@ Runs the game's HBlank handler, with nothing let in. It leaves the BIOS's record alone: nothing
@ waits for HBlank through IntrWait.
    .global __vblank_irq_hblank
__vblank_irq_hblank:
    mov     r1, #2
    add     r2, r0, #0x200
    strh    r1, [r2, #2]            @ IF
    ldr     r1, .Lhandlers + 4
    movs    r1, r1
    bxeq    lr
    msr     cpsr_c, #0x9F
    mov     r2, sp
    bic     sp, sp, #7
    push    {r2, lr}
    mov     lr, pc
    bx      r1
    ldm     sp, {sp, lr}
    msr     cpsr_c, #0x92
    bx      lr
    .size __vblank_irq, . - __vblank_irq

@ Clears the bits r1 and sets the bits r2 of the word at r0, and makes IE and DISPSTAT follow.
    .global __vblank_irq_update
    .type __vblank_irq_update, %function
__vblank_irq_update:
    mrs     r12, cpsr
    orr     r3, r12, #0x80
    msr     cpsr_c, r3
    ldr     r3, [r0]
    bic     r3, r3, r1
    orr     r3, r3, r2
    str     r3, [r0]
    mov     r0, #0x04000000
    ldr     r1, .Lwanted
    orr     r1, r1, r1, lsr #16
    ldrh    r2, [r0, #4]
    and     r3, r1, #7
    bic     r2, r2, #0x38
    orr     r2, r2, r3, lsl #3
    strh    r2, [r0, #4]            @ DISPSTAT
    ldr     r2, .Lheld
    bic     r1, r1, r2
    add     r0, r0, #0x200
    strh    r1, [r0]                @ IE
    msr     cpsr_c, r12
    bx      lr
    .size __vblank_irq_update, . - __vblank_irq_update
    .popsection

@ Aims the one VCount interrupt at whichever comes first, the game's line or the next split's.
    .pushsection .iwram.text.vblank_irq_aim, "ax", %progbits
    .arm
    .balign 4
    .global __vblank_irq_aim
    .type __vblank_irq_aim, %function
__vblank_irq_aim:
    mrs     r12, cpsr
    mov     r0, #0x04000000
    orr     r3, r12, #0x80
    msr     cpsr_c, r3
1:  ldrh    r1, [r0, #6]            @ r1 = VCOUNT
    ldr     r2, =.Llines
    ldrh    r3, [r2, #2]            @ r3 = the split's line
    cmp     r3, r1
    ldrh    r2, [r2]                @ r2 = the game's
    bne     3f
    ldr     r3, [r0, #0x200]
    tst     r3, #4 << 16
    bne     2f                      @ the split is about to be served, and aims again then
    mov     r3, r1
3:  cmp     r3, r1
    addls   r3, r3, #228            @ a line that has begun comes in the next frame
    cmp     r2, r1
    addls   r2, r2, #228
    cmp     r3, r2
    movlo   r2, r3
    cmp     r2, #228
    subhs   r2, r2, #228
    cmp     r2, #228
    movhs   r2, #255                @ neither has a line
    ldrh    r3, [r0, #4]
    and     r3, r3, #0x38
    orr     r3, r3, r2, lsl #8
    strh    r3, [r0, #4]            @ DISPSTAT
    ldrh    r3, [r0, #6]
    cmp     r3, r1
    bne     1b                      @ a new line began meanwhile
2:  msr     cpsr_c, r12
    bx      lr
    .ltorg
    .size __vblank_irq_aim, . - __vblank_irq_aim
    .popsection
