@ The mixer. `vblank_playback::mix` says what it must give.
@
@ Eight samples of output stay in r0-r7, left in the low half of each and right in the high half,
@ while the code hops along a chain of links on the stack: one for each voice that can be heard,
@ then one that writes the samples out. So there is no buffer of sums to clear, load or store.
@
@ A voice's link is six words. The first five load into r8-r11 and pc:
@   its position in 16.16, negative and counted from the base; the base; the step; the gains;
@   the routine to run; the length of the loop.

    .equ .LVOICE_SIZE, 28
    .equ .LLINK_SIZE, 24
    .equ .LWINDOW, 0x7000             @ the furthest a base lies ahead: more than one call covers

    .pushsection .iwram.text.vblank_mix, "awx", %progbits
    .arm
    .balign 4

@ r0 = voices, r1 = how many, r2 = left output, r3 = samples, [sp] = bytes from left to right
    .global __vblank_mix
    .type __vblank_mix, %function
__vblank_mix:
    push    {r4-r11, lr}
    ldr     r7, [sp, #36]
    adr     r6, .Loutput
    add     r8, r2, r3
    push    {r2-r9}                 @ the last link: see .Loutput
    str     sp, .Llast_link
    mov     r2, #0                  @ r2 = the sum of the gains

@ Adds a link for each voice, and moves the voice on to where this call will leave it.
.Lvoice:
    subs    r1, r1, #1
    bmi     .Lscale
    ldr     r4, [r0], #.LVOICE_SIZE        @ r4 = data
    cmp     r4, #0
    beq     .Lvoice
    ldmdb   r0, {r5-r10}            @ length, loop length, position, fraction, step, gains
    mla     r11, r9, r3, r8         @ r11 = how far it moves
    cmp     r10, #0
    beq     1f
    add     r2, r2, r10
    sub     r12, r5, r7
    cmp     r12, #.LWINDOW
    movhi   r12, #.LWINDOW            @ r12 = from the position to the base
    cmp     r9, #0xF000
    adrhs   lr, .Lfast
    adrlo   lr, .Lslow
    cmp     r12, r11, lsr #16
    subls   lr, lr, #8              @ it gets to its end, so look out for that
    sub     r8, r8, r12, lsl #16
    add     r12, r12, r7
    add     r12, r12, r4
    str     r6, [sp, #-4]!
    push    {r9, r10, lr}
    push    {r8, r12}
1:  add     r7, r7, r11, lsr #16
    mov     r11, r11, lsl #16
    mov     r11, r11, lsr #16
2:  cmp     r7, r5
    blo     3f
    sub     r7, r7, r6
    cmp     r6, #0
    bne     2b
    str     r6, [r0, #-.LVOICE_SIZE]       @ it ends
3:  sub     r12, r0, #16
    stmia   r12, {r7, r11}
    b       .Lvoice

@ Finds how many bits the gains must lose for each side's sum to fit in 16 bits.
.Lscale:
    ldr     r12, .Llast_link
    sub     r1, r12, sp
    mov     r0, #171
    mul     r1, r0, r1
    mov     r1, r1, lsr #12         @ r1 = links, by a division by 24
    mov     r3, r2, lsl #16
    cmp     r3, r2
    movlo   r3, r2
    mov     r3, r3, lsr #16         @ r3 = the larger sum
    mov     r4, #0                  @ r4 = bits lost
    mov     r5, #0                  @ r5 = half of the lowest bit kept
    mov     r6, #1
1:  mla     r0, r1, r5, r3
    mov     r0, r0, lsr r4
    cmp     r0, #256
    movhi   r5, r6, lsl r4
    addhi   r4, r4, #1
    bhi     1b
    orr     r6, r6, #0x10000        @ r6 = 1 in each half
    orr     r5, r5, r5, lsl #16
    rsb     r7, r6, r6, lsl #9      @ r7 = the bits that a gain can have
    mov     r2, #0                  @ r2 = the sum of the gains, again
    mov     r0, sp
2:  cmp     r0, r12
    ldrne   r1, [r0, #12]
    addne   r1, r1, r5
    andne   r1, r7, r1, lsr r4
    strne   r1, [r0, #12]
    addne   r2, r2, r1
    addne   r0, r0, #.LLINK_SIZE
    bne     2b

    rsb     r4, r4, #8              @ r4 = the bits of a sum that lie below the sample
    mov     r6, r6, lsl r4
    rsb     r1, r6, r6, lsl #8      @ r1 = the sample's bits
    mov     r5, #0x10000
    sub     r5, r5, r6, lsl #8      @ r5 = the bits above them
    stmib   r12, {r1, r4, r5}
    mov     r7, r6, lsl #7          @ sums start at 128, so that a sample in range is unsigned
    add     r7, r7, r6, lsr #1      @ and a half, to round
    sub     r7, r7, r2, lsl #7      @ less what the voices' own 128 will add
    str     r7, [r12, #28]

.Lblock:
    .irp sum, r0, r1, r2, r3, r4, r5, r6
    mov     \sum, r7
    .endr
    mov     r12, sp
    ldmia   r12, {r8-r11, pc}

@ r8 = position, r9 = base, r10 = step, r11 = gains, r12 = the link
    cmn     r8, r10, lsl #3
    bcs     .Lcareful
.Lfast:
    .irp sum, r0, r1, r2, r3, r4, r5, r6, r7
    ldrb    lr, [r9, r8, asr #16]
    mla     \sum, r11, lr, \sum
    add     r8, r8, r10
    .endr
    str     r8, [r12], #.LLINK_SIZE
    ldmia   r12, {r8-r11, pc}

@ For a step under 1: loads and multiplies only when the position reaches a new sample.
    cmn     r8, r10, lsl #3
    bcs     .Lcareful
.Lslow:
    add     lr, r8, r10, lsl #3
    str     lr, [r12], #.LLINK_SIZE
    ldrb    lr, [r9, r8, asr #16]!
    mov     r8, r8, lsl #16
    mul     lr, r11, lr
    add     r0, r0, lr
    .irp sum, r1, r2, r3, r4, r5, r6, r7
    adds    r8, r8, r10, lsl #16
    ldrbcs  lr, [r9, #1]!
    mulcs   lr, r11, lr
    add     \sum, \sum, lr
    .endr
    ldmia   r12, {r8-r11, pc}

@ For a block in which the voice gets to its end.
.Lcareful:
    .irp sum, r0, r1, r2, r3, r4, r5, r6, r7
    ldrb    lr, [r9, r8, asr #16]
    mla     \sum, r11, lr, \sum
    adds    r8, r8, r10
    blcs    .Lwrap
    .endr
    stmia   r12, {r8-r10}
    add     r12, r12, #.LLINK_SIZE
    ldmia   r12, {r8-r11, pc}

.Lwrap:
    ldr     r11, [r12, #20]
    cmp     r11, #.LWINDOW
    subhi   r9, r9, r11             @ a long loop: move the base back, to within reach of its start
    movhi   r11, #.LWINDOW
    addhi   r9, r9, r11
    cmp     r11, #0
    adreq   r9, .Lsilence           @ no loop: stand still on a silent sample
    addeq   r9, r9, #1
    moveq   r8, #-1
    moveq   r10, #0
1:  subs    r8, r8, r11, lsl #16
    bpl     1b
    ldr     r11, [r12, #12]
    bx      lr

@ The last link: r8 = left output, r9 = a sample's bits, r10 = the bits below, r11 = those above,
@ then this address, the bytes from left to right, the end of the left output, and what a sum
@ starts at.
.Loutput:
    orr     lr, r0, r1
    .irp sum, r2, r3, r4, r5, r6, r7
    orr     lr, lr, \sum
    .endr
    tst     lr, r11
    bne     .Lsaturate
.Lpack:
    ldr     r11, .Lsilence          @ flips each top bit, for signed samples
    .macro vblank_pair first, second
    and     \first, \first, r9
    and     \second, \second, r9
    orr     \first, \first, \second, ror #24
    eor     \first, r11, \first, ror r10
    .endm
    .macro vblank_four a, b, c, d   @ leaves four left samples in a and four right ones in c
    vblank_pair \a, \b
    vblank_pair \c, \d
    eor     lr, \c, \a, lsr #16
    mov     lr, lr, lsl #16
    eor     \a, \a, lr
    eor     \c, \c, lr, lsr #16
    .endm
    vblank_four r0, r1, r2, r3
    vblank_four r4, r5, r6, r7
    stmia   r8!, {r0, r4}
    str     r8, [r12], #20
    ldmia   r12, {r1, r3, r7}
    add     r1, r1, r8
    stmdb   r1, {r2, r6}
    cmp     r8, r3
    bne     .Lblock
    add     sp, r12, #12
    pop     {r4-r11, lr}
    bx      lr

.Lsaturate:
    push    {r0-r7}
    mov     r0, #128
    mov     r0, r0, lsl r10
    orr     r1, r0, r0, lsl #16     @ r1 = 128 in each half
    mov     r2, #28
1:  ldr     r3, [sp, r2]
    tst     r3, r11
    beq     2f
    sub     r3, r3, r1              @ signed again: a negative left half has borrowed from the right
    mov     r4, r3, lsl #16
    sub     r3, r3, r4, asr #16
    .irp half, r3, r4
    adds    \half, r0, \half, asr #16
    movmi   \half, #0
    cmp     \half, r0, lsl #1
    movhs   \half, r9, lsr #16
    .endr
    orr     r3, r4, r3, lsl #16
    str     r3, [sp, r2]
2:  subs    r2, r2, #4
    bpl     1b
    pop     {r0-r7}
    b       .Lpack

.Lsilence:
    .word 0x80808080
.Llast_link:
    .word 0
    .size __vblank_mix, . - __vblank_mix
    .popsection
