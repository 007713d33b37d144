@ The mixer's inner loops. kernel.rs explains them, and sets the capitalised constants.
@ The linker may leave the optional sections in ROM, so jumps between sections load their address.

@ Fails unless the offsets are consecutive words, as one `ldm` or `stm` takes them.
    .macro vblank_in_order first, rest:vararg
    .set .Lexpected, \first
    .irp offset, \rest
    .set .Lexpected, .Lexpected + 4
    .if \offset != .Lexpected
    .error "the mixer loads these fields together, so they must stay in this order"
    .endif
    .endr
    .endm

    vblank_in_order -4, VOICE_DATA, VOICE_LEN, VOICE_LOOP_LEN, VOICE_POSITION, VOICE_FRACTION, VOICE_STEP, VOICE_GAINS, VOICE_SIZE
    vblank_in_order -4, LINK_POSITION, LINK_BASE, LINK_STEP, LINK_GAINS, LINK_ROUTINE, LINK_END, LINK_LOOP_LEN, LINK_LOOP_BASE, LINK_SIZE
    vblank_in_order -4, OUT_LEFT, OUT_SAMPLE_BITS, OUT_SIGN_BITS, OUT_OVERFLOW_BITS, OUT_ROUTINE, OUT_TO_RIGHT, OUT_LEAD_END, OUT_FIRST_LINK

    .pushsection .iwram.text.vblank_mix, "awx", %progbits
    .arm
    .balign 4

@ r0 = voices, r1 = how many, r2 = left output, r3 = samples, [sp] = bytes from left to right
    .global __vblank_mix
    .type __vblank_mix, %function
__vblank_mix:
    push    {r4-r11, lr}
    str     r2, [sp, #-OUT_SIZE]!
    str     sp, .Loutput_link
    mov     r2, #0                  @ r2 = the sum of the gains

@ Pushes a link for each voice that can be heard, and moves the voice on to where this call ends.
.Lvoice:
    subs    r1, r1, #1
    ldrmi   r12, .Loutput_link
    ldrmi   pc, =__vblank_mix_prepare
    ldr     r4, [r0], #VOICE_SIZE   @ r4 = data
    cmp     r4, #0
    beq     .Lvoice
    ldmdb   r0, {r5-r8, r10, r11}   @ length, loop length, position, fraction, step, gains
    add     r9, r4, r7
    mla     r4, r10, r3, r8         @ r4 = how far it moves
    cmp     r11, #0
    beq     1f
    add     r2, r2, r11
    sub     lr, r5, r7
    cmp     lr, #MIX_REACH
    movhi   lr, #MIX_REACH          @ lr = from the position to the base
    add     r9, r9, lr
    sub     r8, r8, lr, lsl #16
    cmp     r10, #MIX_SLOW_STEP
    adrhs   r12, .Lload_each
    adrlo   r12, .Lload_when_new
    subs    lr, r4, lr, lsl #16
    subpl   r12, r12, #8            @ it gets to its end, so enter at the check for that
    push    {r6, r9}
    push    {r8-r12, lr}
1:  strh    r4, [r0, #VOICE_FRACTION - VOICE_SIZE]
    add     r7, r7, r4, lsr #16
2:  cmp     r7, r5
    strlo   r7, [r0, #VOICE_POSITION - VOICE_SIZE]
    blo     .Lvoice
    sub     r7, r7, r6
    cmp     r6, #0
    bne     2b
    str     r6, [r0, #VOICE_DATA - VOICE_SIZE]
    b       .Lvoice

@ The routines that add a block of one voice to the sums in r0-r7.
@ r8 = position, r9 = base, r10 = step, r11 = gains, r12 = the link

    cmn     r8, r10, lsl #3
    bcs     .Lreach_end
.Lload_each:
    .irp sum, r0, r1, r2, r3, r4, r5, r6, r7
    ldrb    lr, [r9, r8, asr #16]
    mla     \sum, r11, lr, \sum
    add     r8, r8, r10
    .endr
    str     r8, [r12], #LINK_SIZE
    ldmia   r12, {r8-r11, pc}

@ For a step under 1: loads and multiplies only when the position reaches a new sample.
    cmn     r8, r10, lsl #3
    bcs     .Lreach_end
.Lload_when_new:
    add     lr, r8, r10, lsl #3
    str     lr, [r12], #LINK_SIZE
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
.Lreach_end:
    .irp sum, r0, r1, r2, r3, r4, r5, r6, r7
    ldrb    lr, [r9, r8, asr #16]
    mla     \sum, r11, lr, \sum
    adds    r8, r8, r10
    blcs    .Lgo_round
    .endr
    stmia   r12, {r8-r10}
    add     r12, r12, #LINK_SIZE
    ldmia   r12, {r8-r11, pc}

.Lgo_round:
    ldr     r11, [r12, #LINK_LOOP_LEN]
    ldr     r9, [r12, #LINK_LOOP_BASE]
    cmp     r11, #MIX_REACH
    subhi   r9, r9, r11             @ a long loop: move the base back, to within reach of its start
    movhi   r11, #MIX_REACH
    addhi   r9, r9, r11
    cmp     r11, #0
    adreq   r9, .Lafter_silence     @ no loop: stand still on a silent sample
    moveq   r8, #-1
    moveq   r10, #0
1:  subs    r8, r8, r11, lsl #16
    bpl     1b
    ldr     r11, [r12, #LINK_GAINS]
    bx      lr

@ The output link's routine. r8 = left output, r9 = a sample's bits, r10 = the sign bits,
@ r11 = the overflow bits
.Lcheck_and_write:
    orr     lr, r0, r1
    .irp sum, r2, r3, r4, r5, r6, r7
    orr     lr, lr, \sum
    .endr
    tst     lr, r11
    ldrne   pc, =__vblank_mix_clip
.Lwrite:
    .irp sum, r0, r1, r2, r3, r4, r5, r6, r7
    and     \sum, r9, \sum, lsr #8  @ `__vblank_mix_prepare` rewrites these shifts
    .endr
    .macro vblank_four a, b, c, d   @ leaves four signed left samples in a, and the right ones in c
    orr     \a, \a, \b, lsl #8
    orr     \c, \c, \d, lsl #8
    eor     lr, \c, \a, lsr #16
    eor     lr, r10, lr, lsl #16
    eor     \a, \a, lr
    eor     \c, \c, lr, ror #16
    .endm
    vblank_four r0, r1, r2, r3
    vblank_four r4, r5, r6, r7
    stmia   r8!, {r0, r4}
    str     r8, [r12], #OUT_TO_RIGHT
    ldmia   r12, {r1, r3, r12}
    add     r1, r1, r8
    stmdb   r1, {r2, r6}

@ r3 = where blocks with a lead voice end, r8 = left output, r12 = the first link
.Lnext_block:
    cmp     r8, r3
    bhs     .Lwithout_lead
    msr     cpsr_c, #MODE_FIQ       @ r8-r11 = the lead voice, r12 = what a sum starts at
    .irp sum, r0, r1, r2, r3, r4, r5, r6, r7
    ldrb    lr, [r9, r8, asr #16]
    mla     \sum, r11, lr, r12
    add     r8, r8, r10
    .endr
    msr     cpsr_c, #MODE_SYSTEM
    ldmia   r12, {r8-r11, pc}

.Lwithout_lead:
    adr     r0, .Loutput_link
    ldmia   r0, {r0, r1, r7}
    cmp     r8, r1
    beq     1f
    .irp sum, r0, r1, r2, r3, r4, r5, r6
    mov     \sum, r7
    .endr
    ldmia   r12, {r8-r11, pc}
1:  add     sp, r0, #OUT_SIZE
    pop     {r4-r11, lr}
    bx      lr

.Loutput_link:
    .word 0
.Loutput_end:
    .word 0, 0                      @ the end of the left output, and what a sum starts at
    .word 0x80808080
.Lafter_silence:
    .ltorg
    .size __vblank_mix, . - __vblank_mix
    .popsection

    .pushsection .iwram.optional.vblank_mix_prepare, "ax", %progbits
    .arm
    .balign 4

@ Finishes the chain, and starts along it.
@ r2 = the sum of the gains, r3 = samples, r12 = the output link, sp = the first link
    .type __vblank_mix_prepare, %function
__vblank_mix_prepare:
    @ Finds how many bits the gains must lose for each side's sum to fit in 16 bits.
    sub     r1, r12, sp
    mov     r1, r1, lsr #LINK_SIZE_LOG2     @ r1 = links
    mov     r8, r2, lsl #16
    cmp     r8, r2
    movlo   r8, r2
    mov     r8, r8, lsr #16         @ r8 = the larger side's sum
    mov     r4, #0                  @ r4 = bits lost
    mov     r5, #1                  @ r5 = the lowest bit kept
    mov     r6, #0x10000
    orr     r6, r6, #1              @ r6 = 1 in each half
    cmp     r8, #MIX_UNITY
    bls     3f
1:  mla     r0, r5, r1, r8          @ each gain is rounded, which adds up to half of the lowest bit
    add     r4, r4, #1
    mov     r5, r5, lsl #1
    mov     r0, r0, lsr r4
    cmp     r0, #MIX_UNITY
    bhi     1b

    orr     r5, r5, r5, lsl #16
    rsb     r7, r6, r6, lsl #9      @ r7 = the bits that a gain can have
    mov     r2, #0                  @ r2 = the sum of the gains, again
    add     r0, sp, #LINK_GAINS
2:  ldr     r1, [r0]
    add     r1, r1, r5, lsr #1
    and     r1, r7, r1, lsr r4
    str     r1, [r0], #LINK_SIZE
    add     r2, r2, r1
    cmp     r0, r12
    blo     2b

    @ Makes the output routine shift by the bits of a sum that lie below the sample.
3:  ldr     lr, =.Lwrite
    rsb     r1, r4, #8
    ldr     r0, [lr]
    and     r0, r0, #ARM_SHIFT_FIELD
    rsbs    r0, r0, r1, lsl #ARM_SHIFT_AT
    beq     5f
    mov     r5, #4 * (MIX_BLOCK - 1)
4:  ldr     r7, [lr, r5]
    add     r7, r7, r0
    str     r7, [lr, r5]
    subs    r5, r5, #4
    bpl     4b

    @ Fills in the output link.
5:  cmp     r4, #0                  @ with no bit lost, no sum can overflow
    subne   lr, lr, #.Lwrite - .Lcheck_and_write
    mov     r0, r6, lsl r1          @ r0 = a sample's lowest bit, in each half
    rsb     r4, r6, r6, lsl #8
    ldr     r5, =0x80808080
    mov     r6, #0x10000
    sub     r6, r6, r0, lsl #8
    stmib   r12, {r4-r6, lr}
    ldr     r4, [r12, #OUT_SIZE + 36]       @ the last argument, above the saved registers
    str     r4, [r12, #OUT_TO_RIGHT]
    str     r0, [r12, #OUT_LOWEST_BITS]
    mov     r7, r0, lsl #7          @ sums start at 128, so that a sample in range is unsigned
    add     r7, r7, r0, lsr #1      @ and a half, to round
    sub     r7, r7, r2, lsl #7      @ less what the voices' own 128 will add
    ldr     r1, [r12, #OUT_LEFT]
    add     r1, r1, r3
    ldr     r0, =.Loutput_end
    stmia   r0, {r1, r7}
    str     sp, [r12, #OUT_FIRST_LINK]

    @ Pushes the bytes from lr to r12 and a few around them, and moves the base in r2 with them.
    .macro vblank_cache field
    orr     r12, r12, #3
    add     r12, r12, #1
    sub     r2, r2, r12
    add     r2, r2, sp
    str     r2, [r0, #\field - LINK_SIZE]
9:  ldmdb   r12!, {r1-r10}
    push    {r1-r10}
    cmp     r12, lr
    bhi     9b
    .endm

    @ Copies each voice's samples from ROM to the stack, while that has room.
    mov     r11, r12                @ r11 = the output link
    cmp     r3, #CACHE_LEAST_SAMPLES
    blo     .Lchoose_lead
    cmp     pc, #ROM_START          @ code that the linker has left in ROM would gain nothing
    bhs     .Lchoose_lead
    ldr     r1, =IWRAM_START + CACHE_STACK_LEFT
    sub     r2, sp, #CACHE_SIZE
    cmp     r1, r2
    movlo   r1, r2
    str     r1, [r11, #OUT_CACHE_FLOOR]
    mov     r0, sp
.Lcache_voice:
    ldr     r1, [r11, #OUT_CACHE_FLOOR]
    cmp     r11, r0
    cmphi   sp, r1
    bls     .Lchoose_lead
    ldmia   r0!, {r1-r8}            @ r1 = position, r2 = base, r3 = step, r6 = the last position
    cmp     r3, #MIX_STEP_ONE
    beq     .Ltry_words
.Lcache_bytes:
    cmp     r2, #ROM_START
    rsbshs  r3, r3, #CACHE_MOST_STEP
    blo     .Lcache_voice
    movs    r6, r6, asr #16
    bpl     .Lcache_loop
.Lcache_run:
    add     lr, r2, r1, asr #16
    add     r12, r2, r6
    vblank_cache LINK_BASE
    b       .Lcache_voice
.Lcache_loop:                       @ r6 = how far it goes into its loop, r7 = the loop's length
    cmp     r7, #0
    beq     1f
    sub     lr, r2, r7
    cmp     r6, r7
    addlo   r12, lr, r6
    subhs   r12, r2, #1
    vblank_cache LINK_LOOP_BASE
    ldr     r1, [r0, #LINK_POSITION - LINK_SIZE]
    ldr     r2, [r0, #LINK_BASE - LINK_SIZE]
1:  mov     r6, #-1
    b       .Lcache_run

    @ A voice that plays each sample once, from the start of a word, is quicker with no copy.
.Ltry_words:
    add     lr, r2, r1, asr #16
    movs    lr, lr, lsl #30
    andeq   lr, r6, #1 << 31
    teqeq   lr, #1 << 31            @ and it does not get to its end
    bne     .Lcache_bytes
    adr     r5, .Lload_words
    mov     r6, #0                  @ which keeps it from leading
    stmdb   r0, {r5-r8}
    b       .Lcache_voice

    @ Takes the first voice out of the chain to lead each block, unless it gets to its end.
.Lchoose_lead:
    ldr     r12, [r11, #OUT_FIRST_LINK]
    mov     r3, #0
    cmp     r12, r11
    ldrlo   r0, [r12, #LINK_END]
    movhs   r0, #0
    cmp     r0, #0
    bpl     1f
    ldr     r3, =.Loutput_end
    ldmia   r3, {r3, r7}
    mov     r0, r12
    mov     r1, sp
    msr     cpsr_c, #MODE_FIQ
    ldmia   r0, {r8-r11}
    mov     r12, r7
    mov     sp, r1                  @ unused, but debuggers look at it
    msr     cpsr_c, #MODE_SYSTEM
    add     r12, r12, #LINK_SIZE
1:  str     r3, [r11, #OUT_LEAD_END]
    str     r12, [r11, #OUT_FIRST_LINK]
    ldr     r8, [r11, #OUT_LEFT]
    ldr     pc, =.Lnext_block

.Lload_words:
    add     r9, r9, r8, asr #16
    add     r8, r8, r10, lsl #3
    str     r8, [r12], #LINK_SIZE
    ldmia   r9, {r9, r10}
    mov     r8, #0xFF
    .macro vblank_word word, a, b, c, d
    and     lr, r8, \word
    mla     \a, r11, lr, \a
    and     lr, r8, \word, lsr #8
    mla     \b, r11, lr, \b
    and     lr, r8, \word, lsr #16
    mla     \c, r11, lr, \c
    mov     lr, \word, lsr #24
    mla     \d, r11, lr, \d
    .endm
    vblank_word r9, r0, r1, r2, r3
    vblank_word r10, r4, r5, r6, r7
    ldmia   r12, {r8-r11, pc}
    .ltorg
    .size __vblank_mix_prepare, . - __vblank_mix_prepare
    .popsection

    .pushsection .iwram.optional.vblank_mix_clip, "ax", %progbits
    .arm
    .balign 4

@ Holds each sum in r0-r7 within a sample's range. r11 = the overflow bits, r12 = the output link
    .type __vblank_mix_clip, %function
__vblank_mix_clip:
    ldrh    r9, [r12, #OUT_LOWEST_BITS]
    mov     r9, r9, lsl #7          @ r9 = a sample of 128
    .irp sum, r0, r1, r2, r3, r4, r5, r6, r7
    tst     \sum, r11
    subne   r8, \sum, r9
    blne    .Lclip_sum
    orrne   \sum, r10, r8, lsl #16
    .endr
    ldmia   r12, {r8-r10}
    ldr     pc, =.Lwrite

@ Takes a sum in r8, its left half signed. Gives the left in r10, the right in r8, and "not equal".
.Lclip_sum:
    sub     r8, r8, r9, lsl #16
    mov     r10, r8, lsl #16
    sub     r8, r8, r10, asr #16    @ a negative left half has borrowed from the right
    adds    r10, r9, r10, asr #16
    movmi   r10, #0
    cmp     r10, r9, lsl #1
    subhs   r10, r9, #1
    addhs   r10, r10, r9
    adds    r8, r9, r8, asr #16
    movmi   r8, #0
    cmp     r8, r9, lsl #1
    movhs   r8, #-1
    cmp     r9, #0
    bx      lr
    .ltorg
    .size __vblank_mix_clip, . - __vblank_mix_clip
    .popsection
