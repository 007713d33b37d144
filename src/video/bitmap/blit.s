@ Both routines take a `Blit` in r0. They read the picture in aligned words, and make each word of
@ the page from the top of one and the bottom of the next.
@
@ r0 = the page, r1 = the picture, r2 = words to go, r3 = the top of the latest word, moved down,
@ r8 = how many bits that moves, r9 = 32 less that, r12 = the `Blit`.

    .macro vblank_blit_start_row from
    bic     r1, \from, #3
    and     r8, \from, #3
    mov     r8, r8, lsl #3
    rsb     r9, r8, #32
    .endm

    @ Stores the bits of r3 that are in `mask`, and keeps the page's others.
    .macro vblank_blit_store mask, spare
    ldr     \spare, [r0]
    eor     r3, r3, \spare
    and     r3, r3, \mask
    eor     r3, r3, \spare
    str     r3, [r0], #4
    .endm

    .pushsection .iwram.optional.bitmap_blit, "ax", %progbits
    .arm
    .balign 4
    .global __vblank_blit
    .type __vblank_blit, %function
__vblank_blit:
    push    {{r4-r11, lr}}
    mov     r12, r0
    ldr     lr, [r12, #{to}]
    ldr     r10, [r12, #{from}]
    ldr     r11, [r12, #{rows}]
1:  mov     r0, lr
    vblank_blit_start_row r10
    ldm     r1!, {{r3, r4}}
    mov     r3, r3, lsr r8
    orr     r3, r3, r4, lsl r9
    ldr     r5, [r12, #{first_mask}]
    vblank_blit_store r5, r6
    mov     r3, r4, lsr r8
    ldr     r2, [r12, #{more_words}]
    subs    r2, r2, #5              @ the last word is masked, and a turn takes four
    blo     4f
    cmp     r8, #0
    bne     3f

2:  ldm     r1!, {{r4-r7}}
    stm     r0!, {{r3-r6}}
    mov     r3, r7
    subs    r2, r2, #4
    bhs     2b
    b       5f

3:  ldm     r1!, {{r4-r7}}
    orr     r3, r3, r4, lsl r9
    mov     r4, r4, lsr r8
    orr     r4, r4, r5, lsl r9
    mov     r5, r5, lsr r8
    orr     r5, r5, r6, lsl r9
    mov     r6, r6, lsr r8
    orr     r6, r6, r7, lsl r9
    stm     r0!, {{r3-r6}}
    mov     r3, r7, lsr r8
    subs    r2, r2, #4
    bhs     3b

4:  cmn     r2, #5
    beq     6f                      @ the row lies within one word
5:  movs    r2, r2, lsl #31         @ carry = 2 whole words left, negative = 1
    ldmcs   r1!, {{r4, r5}}
    orrcs   r3, r3, r4, lsl r9
    movcs   r4, r4, lsr r8
    orrcs   r4, r4, r5, lsl r9
    stmcs   r0!, {{r3, r4}}
    movcs   r3, r5, lsr r8
    ldmmi   r1, {{r5, r6}}
    orrmi   r3, r3, r5, lsl r9
    strmi   r3, [r0], #4
    movmi   r3, r5, lsr r8
    ldrpl   r6, [r1]
    orr     r3, r3, r6, lsl r9
    ldr     r5, [r12, #{last_mask}]
    vblank_blit_store r5, r6

6:  ldr     r5, [r12, #{to_stride}]
    ldr     r6, [r12, #{from_stride}]
    add     lr, lr, r5
    add     r10, r10, r6
    subs    r11, r11, #1
    bne     1b
    pop     {{r4-r11, lr}}
    bx      lr
    .size __vblank_blit, . - __vblank_blit
    .popsection

@ r1 = a word of transparent pixels, r2 = all but the top bit of each pixel, r3 = that bit's number.
@ It uses up the `Blit`.
    .pushsection .iwram.optional.bitmap_blit_except, "ax", %progbits
    .arm
    .balign 4
    .global __vblank_blit_except
    .type __vblank_blit_except, %function
__vblank_blit_except:
    push    {{r4-r11, lr}}
    mov     r12, r0
    mov     r5, r1
    mov     r6, r2
    mov     r7, r3
1:  ldr     r0, [r12, #{to}]
    ldr     r4, [r12, #{to_stride}]
    add     r4, r4, r0
    str     r4, [r12, #{to}]
    ldr     r10, [r12, #{from}]
    ldr     r4, [r12, #{from_stride}]
    add     r4, r4, r10
    str     r4, [r12, #{from}]
    vblank_blit_start_row r10
    ldr     r2, [r12, #{more_words}]
    ldr     lr, [r12, #{first_mask}]
    ldr     r4, [r1], #4

2:  mov     r3, r4, lsr r8
    ldr     r4, [r1], #4
    orr     r3, r3, r4, lsl r9
    eor     r10, r3, r5             @ a transparent pixel becomes 0
    and     r11, r10, r6
    add     r11, r11, r6            @ any of its low bits carries into its top one
    orr     r11, r11, r10
    bic     r11, r11, r6            @ the top bit of each pixel to draw
    sub     r10, r11, r11, lsr r7
    orr     r10, r10, r11           @ all of their bits
    and     r10, r10, lr
    vblank_blit_store r10, r11
    subs    r2, r2, #1
    mvn     lr, #0
    ldreq   lr, [r12, #{last_mask}]
    bpl     2b

    ldr     r4, [r12, #{rows}]
    subs    r4, r4, #1
    str     r4, [r12, #{rows}]
    bne     1b
    pop     {{r4-r11, lr}}
    bx      lr
    .size __vblank_blit_except, . - __vblank_blit_except
    .popsection
