@ Fills every register and the flags, idles in Thumb and in ARM code, and reports what is left.
@ In: r0 = 14 words for r0-r12 and lr, replaced by what they hold afterwards; r1 = the flags.
@ Out: r0 = the status register.
    .pushsection .text.hold_registers, "ax", %progbits
    .arm
    .balign 4
    .global hold_registers
    .type hold_registers, %function
hold_registers:
    push    {r4-r11, lr}
    push    {r0, r1}                @ which leaves the stack aligned to 4 bytes and not to 8
    add     r2, r0, #8 * 4
    ldm     r2, {r8-r12, lr}
    msr     cpsr_f, r1
    adr     r1, 1f + 1
    bx      r1

    .thumb
1:  ldm     r0, {r0-r7}
    .rept 401
    mov     r8, r8
    .endr
    bx      pc
    mov     r8, r8

    .arm
    .rept 200
    mov     r0, r0
    .endr
    push    {r0-r12, lr}
    mrs     r0, cpsr
    ldr     r1, [sp, #14 * 4]
    pop     {r2-r8}
    stm     r1!, {r2-r8}
    pop     {r2-r8}
    stm     r1, {r2-r8}
    add     sp, sp, #8
    pop     {r4-r11, lr}
    bx      lr
    .size hold_registers, . - hold_registers

@ A handler that changes all that a function may. Out: r0 = the stack pointer.
    .global spoil_registers
    .type spoil_registers, %function
spoil_registers:
    mrs     r1, cpsr
    mvn     r1, r1
    msr     cpsr_f, r1
    mvn     r2, r2
    mvn     r3, r3
    mov     r12, lr
    mvn     lr, lr
    mov     r0, sp
    bx      r12
    .size spoil_registers, . - spoil_registers
    .popsection
