@ Line events. line_events.rs says how they work.

    .pushsection .iwram.optional.vblank_line_events, "ax", %progbits
    .arm
    .balign 4

@ The dispatcher jumps here, with r0 = the I/O base. r4 = the line being served, r5 = an event.
    .global __vblank_line_events
    .type __vblank_line_events, %function
__vblank_line_events:
    ldr     r2, [r0, #{IME}]
    tst     r2, #1
    bxeq    lr                      @ it arrived just as it was being masked
    mov     r2, lr
    msr     cpsr_c, #{SYSTEM_MASKED}
    push    {{r2, r4-r7, lr}}
    mov     r6, sp
    bic     sp, sp, #7
    ldr     r7, ={list}
    ldrb    r4, [r0, #{DISPSTAT} + 1]

.Lserve_line:
    ldr     r5, [r7, #{first}]
1:  ldrh    r0, [r5, #{line}]
    cmp     r0, r4
    bne     2f
    ldr     r1, [r5, #{routine}]
    mov     lr, pc
    bx      r1
    strh    r0, [r5, #{line}]
2:  ldr     r5, [r5, #{next}]
    cmp     r5, #0
    bne     1b

    mov     r1, #{LINES} + 1        @ r1 = the lines to the nearest event; `NO_LINE` is farther
    ldr     r5, [r7, #{first}]
3:  ldrh    r0, [r5, #{line}]
    subs    r0, r0, r4
    addls   r0, r0, #{LINES}
    cmp     r0, r1
    movlo   r1, r0
    ldr     r5, [r5, #{next}]
    cmp     r5, #0
    bne     3b

    mov     r0, #{IO}
    add     r12, r0, #{IE}
    mov     r2, #{VCOUNT_BIT}
    strh    r2, [r12, #{IF} - {IE}]
    add     r2, r4, r1              @ r2 = that event's line
    cmp     r2, #{LINES}
    subhs   r2, r2, #{LINES}
    ldrb    r3, [r0, #{DISPSTAT}]
    cmp     r1, #{LINES}
    orrls   r3, r3, #{ENABLE}
    bichi   r3, r3, #{ENABLE}
    orr     r3, r3, r2, lsl #8
    strh    r3, [r0, #{DISPSTAT}]
    ldrh    r3, [r0, #{VCOUNT}]
    subs    r3, r3, r4
    addlo   r3, r3, #{LINES}
    cmp     r3, r1
    movhs   r4, r2
    bhs     .Lserve_line            @ its line has begun already

    ldr     r0, [r7, #{follow_up}]
    str     r5, [r7, #{follow_up}]  @ r5 is null
    mov     sp, r6
    pop     {{r2, r4-r7, lr}}
    msr     cpsr_c, #{IRQ_MASKED}
    cmp     r0, #0
    bxeq    r2
    mov     lr, r2
    ldr     pc, =__vblank_irq_exclusive
    .ltorg
    .size __vblank_line_events, . - __vblank_line_events
    .popsection

@ Serves the HBlank interrupt, if it is on, for a routine that has just made its own writes in HBlank.
    .pushsection .iwram.text.vblank_irq_hblank_now, "ax", %progbits
    .arm
    .balign 4
    .global __vblank_irq_hblank_now
    .type __vblank_irq_hblank_now, %function
__vblank_irq_hblank_now:
    mov     r0, #{IO}
    ldr     r1, [r0, #{IE}]
    tst     r1, #{HBLANK_BIT}
    bxeq    lr
    msr     cpsr_c, #{IRQ_MASKED}
    ldr     r1, =__vblank_irq_state
    mov     lr, pc
    ldr     pc, [r1, #{hblank_entry}]
    msr     cpsr_c, #{SYSTEM_MASKED}
    bx      lr
    .ltorg
    .size __vblank_irq_hblank_now, . - __vblank_irq_hblank_now
    .popsection

@ Aims the VCount interrupt at line r0, unless it comes sooner as it is. Only the few instructions
@ that act on the decision are masked, and from ROM even those would make HBlank late.
    .pushsection .iwram.text.vblank_line_events_aim, "ax", %progbits
    .arm
    .balign 4
    .global __vblank_line_events_aim
    .type __vblank_line_events_aim, %function
__vblank_line_events_aim:
    push    {{r4, r5}}
    mov     r12, #{IO}
    mrs     r4, cpsr
1:  msr     cpsr_c, r4
    ldr     r1, [r12, #{DISPSTAT}]  @ r1 = DISPSTAT | VCOUNT << 16
    subs    r2, r0, r1, lsr #16
    addls   r2, r2, #{LINES}        @ a line that has begun comes in the next frame
    and     r3, r1, #0xFF00
    mov     r3, r3, lsr #8          @ r3 = the line aimed at
    and     r5, r1, #{ENABLE}
    cmp     r3, #{LINES}
    movhs   r5, #0                  @ r5 = 0 if it never comes
    subs    r3, r3, r1, lsr #16
    addls   r3, r3, #{LINES}
    cmp     r5, #0
    cmpne   r2, r3
    bhi     2f
    and     r2, r1, #0xFF
    orr     r2, r2, #{ENABLE}
    orr     r2, r2, r0, lsl #8      @ r2 = the new DISPSTAT
    orr     r3, r4, #{MASKED}
    msr     cpsr_c, r3
    ldr     r3, [r12, #{DISPSTAT}]
    cmp     r3, r1
    bne     1b
    ldr     r5, [r12, #{IE}]
    tst     r5, #{VCOUNT_BIT} << 16
    bne     2f                      @ the list is about to be served, and aims afterwards
    strh    r2, [r12, #{DISPSTAT}]
    ldrh    r3, [r12, #{VCOUNT}]
    cmp     r3, r1, lsr #16
    beq     2f
    ldr     r5, [r12, #{IE}]        @ a line began meanwhile: unless that raised it, decide again
    tst     r5, #{VCOUNT_BIT} << 16
    strheq  r1, [r12, #{DISPSTAT}]
    beq     1b
2:  msr     cpsr_c, r4
    pop     {{r4, r5}}
    bx      lr
    .size __vblank_line_events_aim, . - __vblank_line_events_aim
    .popsection
