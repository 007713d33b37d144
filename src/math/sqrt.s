@ r0 = a word, and on return its square root, rounded down. Three cycles a bit.
@ r0 = what is left of the word. r2 = the root so far, with the marker 01 in its top two bits:
@ rotated, that is the next number to subtract. r1 = what puts the marker back after a shift.

    .pushsection .iwram.text.vblank_sqrt, "ax", %progbits
    .arm
    .balign 4
    .global __vblank_sqrt
    .type __vblank_sqrt, %function
__vblank_sqrt:
    mov     r1, #3 << 30
    mov     r2, #1 << 30
    cmp     r0, r2
    subhs   r0, r0, r2
    adc     r2, r1, r2, lsl #1
    .irp    place, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28
    cmp     r0, r2, ror #\place
    subhs   r0, r0, r2, ror #\place
    adc     r2, r1, r2, lsl #1
    .endr
    cmp     r0, r2, ror #30
    adc     r0, r2, r2
    bic     r0, r0, r1
    bx      lr
    .size __vblank_sqrt, . - __vblank_sqrt
    .popsection
