@ `fill` in mode7.rs, which has the same steps in Rust for the host's tests.
@ r0 = the lines, r1 = how many are sky, r2 = the floor's reciprocals, r3 = the view.

    .pushsection .iwram.text.vblank_mode7, "ax", %progbits
    .arm
    .balign 4
    .global __vblank_mode7_fill
    .type __vblank_mode7_fill, %function
__vblank_mode7_fill:
    push    {{r4-r11, lr}}
    add     r11, r0, #{lines} * 16      @ r11 = the end of the lines
    mov     r4, #0
    mov     r5, #0
    mov     r6, #{outside}
    mov     r7, #{outside}
1:  subs    r1, r1, #1
    stmhs   r0!, {{r4-r7}}
    bhi     1b
    cmp     r0, r11
    beq     3f

@ Positions are kept times 16, so that shifting them back also wraps them to 28 bits.
    ldm     r3, {{r4-r7}}               @ the cosine and sine times the height, x and y
    mov     r6, r6, lsl #4
    mov     r7, r7, lsl #4
    add     r7, r7, #15                 @ what is taken from y is rounded down
    mov     lr, #0x10000
    sub     lr, lr, #1
2:  ldr     r1, [r2], #4
    smull   r12, r10, r1, r4            @ r10, r9 = the map's pixels per screen pixel, in 18.14
    smull   r12, r9, r1, r5
    add     r1, r10, #32
    mov     r1, r1, asr #6              @ r1, r3 = the same in 8.8
    add     r3, r9, #32
    mov     r3, r3, asr #6
    rsb     r9, r9, r9, lsl #3          @ times 7, for the focal length
    add     r9, r6, r9, lsl #3
    rsb     r12, r1, r1, lsl #4         @ times 15, for half of the screen's width
    sub     r9, r9, r12, lsl #7
    mov     r9, r9, asr #4
    rsb     r10, r10, r10, lsl #3
    sub     r10, r7, r10, lsl #3
    rsb     r12, r3, r3, lsl #4
    sub     r10, r10, r12, lsl #7
    mov     r10, r10, asr #4
    and     r1, r1, lr
    and     r3, r3, lr
    stm     r0!, {{r1, r3, r9, r10}}
    cmp     r0, r11
    bne     2b
3:  pop     {{r4-r11, lr}}
    bx      lr
    .size __vblank_mode7_fill, . - __vblank_mode7_fill
    .popsection
