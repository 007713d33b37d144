@ Mixes colours toward one target, two colours to a word and two words to a turn.
@ r0 = destination, r1 = source, r2 = turns (at least 1), r3 = the `Terms`.
@
@ A word's six components are split into two sets of three, so that each has five spare bits above
@ it, and one multiplication serves a whole set.

    .macro vblank_fade_word word
    and     r12, r7, \word, lsr #5
    and     \word, r6, \word
    mla     lr, \word, r3, r4       @ the weight is the last factor, which makes it one step
    mla     \word, r12, r3, r5
    and     lr, r6, lr, lsr #5
    and     \word, \word, r7, lsl #5
    orr     \word, \word, lr
    .endm

    .pushsection .iwram.text.vblank_fade, "ax", %progbits
    .arm
    .balign 4
    .global __vblank_fade
    .type __vblank_fade, %function
__vblank_fade:
    push    {{r4-r9, lr}}
    ldr     r4, [r3, #{even_target}]
    ldr     r5, [r3, #{odd_target}]
    ldr     r3, [r3, #{weight}]
    ldr     r6, ={even}
    ldr     r7, ={odd}
1:  ldm     r1!, {{r8, r9}}
    vblank_fade_word r8
    vblank_fade_word r9
    stm     r0!, {{r8, r9}}
    subs    r2, r2, #1
    bne     1b
    pop     {{r4-r9, lr}}
    bx      lr
    .ltorg
    .size __vblank_fade, . - __vblank_fade
    .popsection
