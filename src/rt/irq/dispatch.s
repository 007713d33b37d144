@ The interrupt dispatcher. The BIOS enters it in IRQ mode, with r0 = the I/O base and r0-r3, r12
@ and lr saved. Handlers run in System mode, on the main stack.

    .pushsection .iwram.text.vblank_irq, "awx", %progbits
    .arm
    .balign 4

@ `Dispatcher` in dispatch.rs. It lies beside the code so that one load reaches each field.
    .global __vblank_irq_state
__vblank_irq_state:
    .org    __vblank_irq_state + {hblank_entry}
.Lhblank_entry:
    .word   __vblank_irq_hblank
    .org    __vblank_irq_state + {vcount_entry}
.Lvcount_entry:
    .word   .Lother_source
    .org    __vblank_irq_state + {size}
    .set    .Lwanted, __vblank_irq_state + {wanted}
    .set    .Lheld, __vblank_irq_state + {held}
    .set    .Lwaiting, __vblank_irq_state + {waiting}
    .set    .Lhblank_handler, __vblank_irq_state + {hblank_handler}
    .set    .Llong_peripherals, __vblank_irq_state + {long_peripherals}
    .set    .Lserve, __vblank_irq_state + {serve}
    .set    .Lschedule, __vblank_irq_state + {schedule}
    .set    .Lwork_at_once, __vblank_irq_state + {work_at_once}
    .set    .Lwork_in_vblank, __vblank_irq_state + {work_in_vblank}
    .set    .Lwork_in_frame, __vblank_irq_state + {work_in_frame}

    .global __vblank_irq
    .type __vblank_irq, %function
__vblank_irq:
    ldr     r1, [r0, #{IE}]         @ IE | IF << 16
    and     r1, r1, r1, lsr #16     @ r1 = pending sources
    tst     r1, #{HBLANK}
    ldrne   pc, .Lhblank_entry
    tst     r1, #{VCOUNT}
    ldrne   pc, .Lvcount_entry
.Lother_source:
    ldr     r2, [r0, #{IME}]
    rsb     r3, r1, #0
    ands    r1, r1, r3              @ r1 = the lowest of them
    tstne   r2, #1
    bxeq    lr                      @ it arrived just as it was being masked
    add     r12, r0, #{IE}
    strh    r1, [r12, #{IF} - {IE}]
    cmp     r1, #{VBLANK}
    ldrhne  r3, .Llong_peripherals
    orrne   r1, r1, r3, lsl #16
    bne     1f
    adr     r0, .Lvblank

@ Calls r0 with the peripherals kept out, and ends the interrupt. r12 = the address of IE.
    .global __vblank_irq_exclusive
__vblank_irq_exclusive:
    ldr     r1, .Lperipherals_kept_out

@ Here r1 = the bits to add to `held`. The masked stretches at either end delay HBlank: keep them short.
1:  ldr     r2, .Lheld              @ r2 = `held` as it was
    orr     r3, r2, r1
    str     r3, .Lheld
    ldrh    r3, [r12]
    bic     r3, r3, r1
    bic     r3, r3, r1, lsr #16
    strh    r3, [r12]
    mrs     r3, spsr
    mov     r12, lr
    msr     cpsr_c, #{SYSTEM}
    push    {{r1-r4, r12, lr}}
    mov     r4, sp
    bic     sp, sp, #7
    movs    r2, r1, lsl #16
    adr     lr, .Lleave
    bxeq    r0
    mov     r0, r2, lsr #16
    ldr     r1, .Lserve

@ Calls r1 unless it is null.
.Lcall:
    cmp     r1, #0
    bxne    r1
    bx      lr

.Lvblank:
    bl      __vblank_stack_check
    ldr     r1, .Lwork_at_once
    bl      .Lcall
    ldr     r1, .Lschedule
    cmp     r1, #0
    bne     2f
    mov     r0, #{IO}               @ the game has no handler, so the work goes straight through
    ldrh    r1, [r0, #{BIOS_RECORD}]
    orr     r1, r1, #{VBLANK}
    strh    r1, [r0, #{BIOS_RECORD}]
    ldr     r1, .Lwork_in_vblank
    bl      .Lcall
    ldr     r1, .Lwork_in_frame
2:  bl      .Lcall

.Lleave:
    mov     sp, r4
    pop     {{r1-r4, r12, lr}}
    mov     r0, #{IO}
    add     r0, r0, #{IE}
    movs    r1, r1, lsl #16         @ not zero if a source's handler has ended
    orr     r1, r2, r2, lsr #16
    msr     cpsr_c, #{IRQ_MASKED}
    msr     spsr_fsxc, r3
    str     r2, .Lheld
    ldr     r3, .Lwanted            @ read again: the handler may have changed it
    bic     r1, r3, r1
    orr     r1, r1, r3, lsr #16
    strh    r1, [r0]
    ldrne   r1, .Lwaiting
    cmpne   r1, #0
    bxeq    r12
    mov     lr, r12
    mov     r12, r0
    mov     r0, r1
    b       __vblank_irq_exclusive

.Lperipherals_kept_out:
    .word   {PERIPHERALS} << 16

@ For when the SDK has HBlank on, and so a lock cannot turn it off.
    .global __vblank_irq_hblank_unless_held
__vblank_irq_hblank_unless_held:
    ldr     r1, .Lheld
    ands    r1, r1, #{HBLANK}
    addne   r2, r0, #{IE}
    strhne  r1, [r2, #{IF} - {IE}]
    bxne    lr

@ Runs the game's HBlank handler, with nothing let in. It leaves the BIOS's record alone: nothing
@ waits for HBlank through IntrWait.
    .global __vblank_irq_hblank
__vblank_irq_hblank:
    mov     r1, #{HBLANK}
    add     r2, r0, #{IE}
    strh    r1, [r2, #{IF} - {IE}]
    ldr     r1, .Lhblank_handler
    movs    r1, r1
    bxeq    lr
    msr     cpsr_c, #{SYSTEM_MASKED}
    mov     r2, sp
    bic     sp, sp, #7
    push    {{r2, lr}}
    mov     lr, pc
    bx      r1
    ldm     sp, {{sp, lr}}
    msr     cpsr_c, #{IRQ_MASKED}
    bx      lr
    .size __vblank_irq, . - __vblank_irq
    .global __vblank_irq_end        @ a panic knows a handler by its return address
__vblank_irq_end:

@ Clears the bits r1 and sets the bits r2 of the word at r0, and makes IE and DISPSTAT follow.
    .global __vblank_irq_update
    .type __vblank_irq_update, %function
__vblank_irq_update:
    mrs     r12, cpsr
    orr     r3, r12, #{MASKED}
    msr     cpsr_c, r3
    ldr     r3, [r0]
    bic     r3, r3, r1
    orr     r3, r3, r2
    str     r3, [r0]
    mov     r0, #{IO}
    ldr     r1, .Lwanted
    orr     r3, r1, r1, lsr #16
    and     r3, r3, #{VBLANK} | {HBLANK}
    ldrh    r2, [r0, #{DISPSTAT}]
    bic     r2, r2, #({VBLANK} | {HBLANK}) << {TO_DISPSTAT}
    orr     r2, r2, r3, lsl #{TO_DISPSTAT}
    strh    r2, [r0, #{DISPSTAT}]
    ldr     r2, .Lheld
    orr     r2, r2, r2, lsr #16
    bic     r2, r1, r2
    orr     r2, r2, r1, lsr #16
    add     r0, r0, #{IE}
    strh    r2, [r0]
    msr     cpsr_c, r12
    bx      lr
    .size __vblank_irq_update, . - __vblank_irq_update
    .popsection
