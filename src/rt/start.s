@ From reset to `main`. A flash cart's menu may have left anything in RAM and in the registers.

    .pushsection .vblank.header, "ax", %progbits
    .arm
    .balign 4
    .global __vblank_start
    .type __vblank_start, %function
__vblank_start:
    b       1f
    .space  188                     @ the header, which `vblank build` fills in
    .space  12                      @ a cartridge's clock or rumble motor answers at 0xC4 to 0xC9
1:  msr     cpsr_c, #0x92           @ IRQ mode, interrupts masked
    ldr     sp, =__irq_stack_top
    msr     cpsr_c, #0x9F           @ System mode
    ldr     sp, =__stack_top
    adr     r0, .Lreset + 1
    bx      r0
    .ltorg
    .size __vblank_start, . - __vblank_start

    .thumb
.Lreset:
    ldr     r7, =0x04000132
    ldrh    r7, [r7]                @ r7 = KEYCNT, where `soft_reset` leaves the held keys
    adr     r4, .Lregisters         @ r4 walks the tables
    movs    r5, #0x80
    lsls    r5, r5, #19             @ r5 = I/O base
2:  ldm     r4!, {r0}               @ value << 16 | offset
    lsrs    r1, r0, #16
    lsls    r0, r0, #16
    lsrs    r0, r0, #16
    strh    r1, [r5, r0]
    bne     2b                      @ offset 0, DISPCNT, is the last

    movs    r6, #8
3:  ldm     r4!, {r0-r2}            @ start, end, source
    cmp     r0, r2
    bne     5f
    movs    r0, r1                  @ optional code that runs where it is loaded
    b       5f
4:  ldm     r2!, {r3}
    stm     r0!, {r3}
5:  cmp     r0, r1
    blo     4b
    subs    r6, #1
    bne     3b

    ldm     r4!, {r0, r1, r3}       @ the cartridge's words to read, and the routine
    bl      .Lcall_r3

    movs    r6, #6
6:  ldm     r4!, {r0, r2}           @ start, words
    movs    r1, #0
    ldr     r3, =__vblank_fill_words
    bl      .Lcall_r3
    subs    r6, #1
    bne     6b

    ldm     r4!, {r0, r1}           @ the BIOS's vector, and the dispatcher
    str     r1, [r0]
    ldr     r0, .Lstack_in_ewram
    cmp     r0, #0
    beq     7f
    movs    r0, #3
    lsls    r0, r0, #24
    mov     sp, r0                  @ the whole stack is in EWRAM, below 0x03000000
7:  movs    r0, r7
    bl      __vblank_prepare
    adr     r3, .Lenter_main
.Lcall_r3:
    bx      r3
    .ltorg

    .balign 4
.Lregisters:
    .hword  0x208, 0                @ IME
    .hword  0x200, 0                @ IE
    .hword  0x004, 0xFF00           @ DISPSTAT: a VCount line that never comes
    .hword  0x102, 0, 0x106, 0, 0x10A, 0, 0x10E, 0      @ timers first, so no FIFO asks for DMA
    .hword  0x0BA, 0, 0x0C6, 0, 0x0D2, 0, 0x0DE, 0      @ DMA
    .hword  0x084, 0                @ sound
    .hword  0x132, 0                @ KEYCNT
    .hword  0x202, 0x3FFF           @ IF
    .hword  0x000, 0x80             @ DISPCNT: forced blank

    .irp    part, ewram, iwram, frame, sprites, others, text, bitmaps, tuned
    .word   __\part\()_start, __\part\()_end, __\part\()_load
    .endr
    .word   __vblank_start + 256, __vblank_start + 768, __vblank_choose_wait_states
    .word   __ewram_bss_start, __ewram_bss_words
    .word   __bss_start, __bss_words
    .word   0x03007FF8, 1           @ the BIOS's record of interrupts
    .word   0x05000000, 0x400 / 4
    .word   0x06000000, 0x18000 / 4
    .word   0x07000000, 0x400 / 4
@ EZ-Flash Omega's add-on changes every word 0x03007FFC in a ROM, so it may stand for nothing else.
    .word   0x03007FFC, __vblank_irq

    .arm
.Lenter_main:
    mov     r0, #1
    str     r0, [r5, #0x208]        @ IME
    msr     cpsr_c, #0x1F
    mov     r7, #0                  @ ends a debugger's backtrace
    ldr     r0, __vblank_entry
    bx      r0
__vblank_entry:                     @ the test runner puts a test's address here
    .word   __vblank_main
    .global __vblank_stack_plan
__vblank_stack_plan:                @ `Plan` in stack.rs
.Lstack_in_ewram:
    .word   __stack_in_ewram, 0
    .popsection

@ Sums the words r0..r1 at the slowest and at the retail wait states, and keeps the retail ones only
@ if every sum agrees: a SuperCard cannot run that fast. Runs from RAM, with interrupts masked.
@ It is first in EWRAM, whose first words mGBA may overwrite later on: see stack.rs.
    .pushsection .vblank.ewram_start, "ax", %progbits
    .arm
    .balign 4
    .space  4
    .global __vblank_choose_wait_states
    .type __vblank_choose_wait_states, %function
__vblank_choose_wait_states:
    push    {r4-r8}
    ldr     r12, =0x04000204        @ WAITCNT
    ldr     r7, =0x4303             @ r7 = the setting on trial
    mov     r6, #4                  @ r6 = passes left
1:  strh    r7, [r12]
    mov     r2, r0
    mov     r3, #0                  @ r3 = this pass's sum
2:  ldm     r2!, {r4, r8}           @ a first access, then sequential ones
    add     r3, r4, r3, ror #3
    add     r3, r8, r3, ror #3
    cmp     r2, r1
    blo     2b
    cmp     r6, #4
    moveq   r5, r3                  @ r5 = the slow pass's sum
    cmp     r3, r5
    bicne   r7, r7, #0x14
    bne     3f
    orr     r7, r7, #0x14           @ 0x4317
    subs    r6, r6, #1
    bne     1b
3:  strh    r7, [r12]
    pop     {r4-r8}
    bx      lr
    .ltorg
    .size __vblank_choose_wait_states, . - __vblank_choose_wait_states
    .popsection
