@ Unpacks the BIOS's LZ77 format with halfword stores, as VRAM needs.
@ r0 = the stream after its header, r1 = where the next halfword goes, r2 = the end of the output.
@ r3 = the block's flags from the top down, above a marker bit, r4 = an even byte that is waiting
@ for its partner, r5 = the bytes left to copy, r12 = where they come from.
@ The code is written twice, for when the next byte of output is even and for when it is odd.

@ Leaves the next flag in the carry: set for a copy, clear for a literal byte.
    .macro LZ77_FLAG
    adds    r3, r3, r3
    ldrbeq  r3, [r0], #1
    orreq   r3, r7, r3, lsl #24
    addseq  r3, r3, r3
    .endm

@ Reads a copy: r5 = its length less 3, and r12 = its distance less 1 before r1.
    .macro LZ77_COPY
    ldrb    r5, [r0], #1
    ldrb    r12, [r0], #1
    and     r6, r5, #15
    orr     r12, r12, r6, lsl #8
    sub     r12, r1, r12
    mov     r5, r5, lsr #4
    .endm

    .pushsection .iwram.optional.lz77, "ax", %progbits
    .arm
    .balign 4
    .global __vblank_unpack_lz77
    .type __vblank_unpack_lz77, %function
__vblank_unpack_lz77:
    push    {r4-r7}
    mov     r7, #1 << 23
    mov     r3, #1 << 31
.Llz77_even:
    cmp     r1, r2
    pophs   {r4-r7}
    bxhs    lr
1:  LZ77_FLAG
    bcs     .Llz77_copy_from_even
    ldrb    r4, [r0], #1
.Llz77_odd:
    LZ77_FLAG
    bcs     .Llz77_copy_from_odd
    ldrb    r6, [r0], #1
    orr     r6, r4, r6, lsl #8
    strh    r6, [r1], #2
    cmp     r1, r2
    blo     1b
    b       .Llz77_even

.Llz77_copy_from_odd:
    LZ77_COPY
    ldrb    r6, [r12], #1
    orr     r6, r4, r6, lsl #8
    strh    r6, [r1], #2
    b       2f
.Llz77_copy_from_even:
    LZ77_COPY
    sub     r12, r12, #1
    add     r5, r5, #1
2:  tst     r12, #1                 @ r5 + 2 bytes are left, and the next goes to an even address
    bne     4f
3:  ldrh    r6, [r12], #2
    strh    r6, [r1], #2
    subs    r5, r5, #2
    bpl     3b
    b       5f
4:  ldrb    r4, [r12], #1
    ldrb    r6, [r12], #1
    orr     r6, r4, r6, lsl #8
    strh    r6, [r1], #2
    subs    r5, r5, #2
    bpl     4b
5:  tst     r5, #1
    beq     .Llz77_even
    ldrb    r4, [r12]
    b       .Llz77_odd
    .size __vblank_unpack_lz77, . - __vblank_unpack_lz77
    .popsection
    .purgem LZ77_FLAG
    .purgem LZ77_COPY
