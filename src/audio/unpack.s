@ Unpacks recorded music. `vblank_playback::recorded` gives the format.

    .pushsection .iwram.optional.vblank_unpack_music, "ax", %progbits
    .arm
    .balign 4

@ r0 = packets, r1 = levels, r2 = how many packets, r3 = the addresses of the predictors and scales
    .global __vblank_unpack_music
    .type __vblank_unpack_music, %function
__vblank_unpack_music:
    push    {{r4-r11, lr}}
    mov     r12, #0x80
1:  ldmia   r3, {{r5, r6}}
    ldrb    r9, [r0], #1
    mov     r4, r9, lsr #5
    ldrb    r4, [r5, r4, lsl #1]!   @ r4 = what the last level counts for, in 64ths
    ldrb    r5, [r5, #1]
    rsb     r5, r5, #0              @ r5 = what the one before it counts for
    and     r9, r9, #31
    add     r6, r6, r9, lsl #1
    ldrh    r6, [r6]
    mov     r6, r6, lsl #6          @ r6 = what a correction of 1 counts for
    ldrsb   r7, [r0], #1
    ldrsb   r8, [r0], #1
    mov     r7, r7, lsl #8          @ r7 and r8 take turns to be the last level, in 256ths
    mov     r8, r8, lsl #8
    add     lr, r1, #{PACKET_LEVELS}

    @ The next level takes the place of the earlier one. A multiplication is quickest with the small
    @ number last.
    .macro vblank_next_level last, earlier
    mul     r10, r6, r11
    mla     r10, \last, r4, r10
    mla     r10, \earlier, r5, r10
    mov     \earlier, r10, asr #6
    eor     r10, r12, r10, asr #14
    strb    r10, [r1], #1
    .endm
2:  ldrsb   r9, [r0], #1
    mov     r11, r9, lsl #28
    mov     r11, r11, asr #28
    vblank_next_level r7, r8
    mov     r11, r9, asr #4
    vblank_next_level r8, r7
    cmp     r1, lr
    bne     2b

    subs    r2, r2, #1
    bne     1b
    pop     {{r4-r11, lr}}
    bx      lr
    .size __vblank_unpack_music, . - __vblank_unpack_music
    .popsection
