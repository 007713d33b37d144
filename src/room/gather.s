@ The inner loop of `gather` in picture.rs. r0 = a `Gather`, whose fields go to r1-r9. Then
@   r10 = the cell's hash, r11 = what the next cell adds to it, r12 = a link or a change,
@   lr = the cells left in the row.
    .pushsection .iwram.optional.gather, "ax", %progbits
    .arm
    .balign 4
    .global __vblank_gather
    .type __vblank_gather, %function
__vblank_gather:
    push    {{r4-r11, lr}}
    ldm     r0, {{r1-r9}}
    ldr     r11, .Lgather_spread
1:  mov     r0, r2, lsr #{layer_bits}
    mul     r10, r11, r0
    mov     lr, r3
2:  mov     r12, r10, lsr #{bucket_shift}
    add     r12, r12, r12
    ldrh    r12, [r6, r12]
3:  adds    r12, r12, r12, lsl #1
    ldrheq  r0, [r1]
    beq     4f
    add     r12, r7, r12, lsl #2
    ldr     r0, [r12, #{key}]
    cmp     r0, r2
    ldrhne  r12, [r12, #{next}]
    bne     3b
    ldrh    r0, [r12, r8]
4:  strh    r0, [r9], #2
    add     r1, r1, #2
    add     r2, r2, #1 << {layer_bits}
    add     r10, r10, r11
    subs    lr, lr, #1
    bne     2b
    add     r1, r1, r5, lsl #1
    add     r2, r2, r5, lsl #{layer_bits}
    subs    r4, r4, #1
    bne     1b
    pop     {{r4-r11, lr}}
    bx      lr
.Lgather_spread:
    .word   {spread}
    .size __vblank_gather, . - __vblank_gather
    .popsection
