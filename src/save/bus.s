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

@ Has DMA 3 copy from r0 to r1, with r2 for its count and control. EEPROM takes a pause for the end
@ of a transfer, and HBlank DMA would make one. So outside VBlank this starts just after that has
@ run, which leaves over 1,050 cycles for a transfer of at most 980.

    .pushsection .text.vblank_save_transfer, "ax", %progbits
    .thumb
    .balign 2
    .global __vblank_save_transfer
    .type __vblank_save_transfer, %function
    .thumb_func
__vblank_save_transfer:
    push    {{r4-r6}}
    ldr     r3, ={DMA3}
    ldr     r4, ={DISPSTAT}
    ldrh    r5, [r4]
    movs    r6, #{IN_VBLANK}        @ clear on line 227, so a whole line of VBlank is left
    tst     r5, r6
    bne     3f
    movs    r6, #{IN_HBLANK}
1:  ldrh    r5, [r4]
    tst     r5, r6
    bne     1b
2:  ldrh    r5, [r4]
    tst     r5, r6
    beq     2b
3:  stm     r3!, {{r0-r2}}
    ldrh    r5, [r4]                @ the transfer begins two cycles late, so let those pass
    pop     {{r4-r6}}
    bx      lr
    .ltorg
    .size __vblank_save_transfer, . - __vblank_save_transfer
    .popsection
