@ The stack's guard. stack.rs explains the seam, the floor and the mark.

    .pushsection .ewram.data.vblank_stack_floor, "aw", %progbits
    .balign 4
    .global __vblank_stack_floor
__vblank_stack_floor:
    .word   __stack_bottom
    .popsection

@ Every VBlank calls this first, in System mode. It changes r0 to r2, and uses no stack.
    .pushsection .iwram.optional.a_vblank_stack_check, "ax", %progbits
    .arm
    .balign 4
    .global __vblank_stack_check
    .type __vblank_stack_check, %function
__vblank_stack_check:
    ldr     r0, =__vblank_stack_floor
    ldr     r1, =__vblank_stack_mark
    ldr     r0, [r0]
    cmp     sp, r0                  @ signed, as large frames can take it past address 0
    blt     2f
1:  ldr     r2, [r0]
    cmp     r2, r1
    ldrne   pc, =.Loverflowed

    mov     r0, #{seam}
    sub     r2, sp, #16
    cmp     r2, r0
    bxlo    lr                      @ a function may yet fetch what went astray
    str     r1, [r0, #4]            @ where a return address that crosses the seam belongs
    str     r1, [r0, #12]
    mov     r0, #{ewram}
    ldr     r2, [r0]
    cmp     r2, r1
    bxeq    lr
    ldr     pc, =.Lwent_astray

2:  mov     r2, sp, lsr #18
    cmp     r2, #{ewram} >> 18      @ a stack of the game's own, in an EWRAM static
    beq     1b
    ldr     pc, =.Loverflowed
    .ltorg
    .size __vblank_stack_check, . - __vblank_stack_check
    .popsection

@ A Thumb function saves its registers in one transfer, and takes its return address back in
@ another. If mGBA sent that address astray, the function returns here. r0 to r3 hold its result.
    .pushsection .text.vblank_stack_mark, "ax", %progbits
    .arm
    .balign 4
    .global __vblank_stack_mark
    .type __vblank_stack_mark, %function
__vblank_stack_mark:
.Lmark:
    sub     r12, sp, #{seam}        @ r12 = the bytes that crossed
    cmp     r12, #16
    bhi     .Lwent_astray
    mov     r12, #{ewram}
    adr     lr, .Lmark
    str     lr, [r12]               @ nothing is astray after this
    sub     r12, sp, #{seam} - {ewram}
    ldr     lr, [r12, #-4]
    bx      lr

.Lwent_astray:
    ldr     r0, ={went_astray}
    b       1f
.Loverflowed:
    ldr     r0, ={overflowed}
1:  msr     cpsr_c, #0x9F           @ System mode, interrupts masked
    ldr     sp, =__stack_top
    bx      r0
    .ltorg
    .size __vblank_stack_mark, . - __vblank_stack_mark
    .popsection
