@ The line event that writes a burst of records to OAM. It never goes to ROM, where it would overrun
@ HBlank; only a game that multiplexes links it.

    .pushsection .iwram.text.vblank_multiplex_burst, "ax", %progbits
    .arm
    .balign 4
    .global __vblank_multiplex_burst
    .type __vblank_multiplex_burst, %function
__vblank_multiplex_burst:
    push    {{r3-r11, lr}}
    mov     lr, #{IO}
    ldrh    r11, [lr, #{VCOUNT}]        @ r11 = the line now, which is later if the event was held up
    ldr     r3, ={next}
    ldr     r0, [r3]                    @ r0 = the burst
1:  ldrb    r1, [r0, #{deadline}]
    cmp     r1, r11
    addlo   r0, r0, #{burst_size}       @ a sprite is better missing than torn
    blo     1b
    str     r0, [r3]
    ldrh    r1, [r0, #{line}]
    cmp     r1, r11
    bhi     5f

    ldrb    r12, [r0, #{groups}]
    ldr     r2, [r0, #{records}]
    ldr     r1, ={staged}
2:  ldm     r2!, {{r3-r10}}
    stm     r1!, {{r3-r10}}             @ r1 = the end of the staged records
    subs    r12, r12, #1
    bne     2b
    add     r11, r11, #1
    str     r11, [sp]                   @ the earliest line for the next event
    ldr     r12, ={staged}
    ldm     r12!, {{r2-r9}}
    ldr     r10, [lr, #{DISPSTAT}]      @ DISPSTAT | VCOUNT << 16
    cmp     r11, r10, lsr #16
    bls     6f
    tst     r10, #{IN_HBLANK}
    bne     6f
    ldr     r11, ={SLOTS}
3:  ldrh    r10, [lr, #{DISPSTAT}]
    tst     r10, #{IN_HBLANK}
    beq     3b

@ A record's last halfword says where it goes. In OAM that halfword belongs to a matrix.
4:  add     r10, r11, r3, lsr #16
    str     r2, [r10]
    strh    r3, [r10, #4]
    add     r10, r11, r5, lsr #16
    str     r4, [r10]
    strh    r5, [r10, #4]
    add     r10, r11, r7, lsr #16
    str     r6, [r10]
    strh    r7, [r10, #4]
    add     r10, r11, r9, lsr #16
    str     r8, [r10]
    strh    r9, [r10, #4]
    cmp     r12, r1
    ldmne   r12!, {{r2-r9}}
    bne     4b

    add     r4, r0, #{burst_size}
    bl      __vblank_irq_hblank_now
    ldr     r3, ={next}
    str     r4, [r3]
    ldrh    r1, [r4, #{line}]
    ldr     r11, [sp]
    cmp     r1, r11
    bhi     5f
6:  mov     r1, r11                     @ a burst that has missed its HBlank tries the next
5:  mov     r0, r1
    pop     {{r3-r11, lr}}
    bx      lr
    .ltorg
    .size __vblank_multiplex_burst, . - __vblank_multiplex_burst
    .popsection
