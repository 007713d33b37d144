@ Adds the parts of a picture that are on screen to the list: `Place` in draw.rs, which also checks
@ the order of the words that each ldm reads. r0 = the Draw.

    .pushsection .iwram.optional.sprite_parts, "ax", %progbits
    .arm
    .balign 4
    .global __vblank_place_parts
    .type __vblank_place_parts, %function
__vblank_place_parts:
    push    {{r0, r4-r11, lr}}
    ldm     r0, {{r0-r5}}               @ the sprite, x, y, picture, style and look
    ldm     r0, {{r6-r11, lr}}          @ its list, pictures, their count, width, height, depth, send
    cmp     r3, r8
    bhs     .Lparts_no_picture
    mov     r8, #{picture_size}
    mla     r7, r8, r3, r7
    ldm     r7, {{r7, r8}}              @ r7 = the parts, r8 = their count | the first tile << 16
    mov     r3, r8, lsr #16
    cmp     lr, #0
    addeq   r5, r5, r3, lsl r11         @ a streamed picture starts at the sprite's first tile
    subs    r8, r8, r3, lsl #16
    beq     .Lparts_done

    tst     r4, #{flip_x}               @ a flipped part is measured from the picture's far edge
    addne   r1, r1, r9
    tst     r4, #{flip_y}
    addne   r2, r2, r10
    and     r3, r4, #{flip_x} | {flip_y}
    add     r7, r7, r3, lsr #{flips_to_pose}
    and     r3, r4, #{uses}
    ldr     r10, [r6], #{ends}          @ r10 = the list's next entry
    ldr     r12, [r6, r3, lsl #2]       @ r12 = its end for this draw
    bic     r4, r4, #{uses}
    bic     r4, r4, #{double_size}
    orr     r4, r4, r11, lsl #{colors_256_shift}
    rsb     r11, r11, #{tile_shift}
    mov     r9, #{shape} & 0xFFFF
    orr     r9, r9, #{shape} & 0xFFFF0000

.Lparts_next:
    ldm     r7, {{r6, lr}}              @ the corner, and the shape, size and tile
    add     r3, r1, r6, asr #16         @ r3 = x
    mov     r6, r6, lsl #16
    add     r6, r2, r6, asr #16         @ r6 = y
    cmp     r3, #{width}
    cmplo   r6, #{height}
    bhs     .Lparts_at_edge
.Lparts_store:
    cmp     r10, r12
    bhs     .Lparts_full
    orr     r3, r6, r3, lsl #16
    orr     r3, r3, r4
    and     r6, lr, r9
    orr     r3, r3, r6
    mov     lr, lr, lsl #{tile_shift}
    add     r6, r5, lr, lsr r11
    stm     r10!, {{r3, r6}}
    orr     r4, r4, #{continues}
.Lparts_skip:
    add     r7, r7, #{part_size}
    subs    r8, r8, #1
    bne     .Lparts_next

    tst     r4, #{continues}
    beq     .Lparts_done                @ nothing is on screen
    ldr     r6, [r0, #{list}]
    ldr     r2, [r0, #{send}]
    cmp     r2, #0
    beq     .Lparts_accept
    ldr     r1, [sp]
    ldr     r1, [r1, #{picture}]
    ldr     r3, [r0, #{resident}]
    cmp     r3, r1
    bne     .Lparts_send
.Lparts_resident:
    ldr     r3, [r6, #{serial}]
    str     r3, [r0, #{drawn_for}]
.Lparts_accept:
    str     r10, [r6, #{next}]
.Lparts_done:
    mov     r0, #{done}
.Lparts_return:
    pop     {{r3-r11, lr}}
    bx      lr

.Lparts_send:
    mov     r4, r0
    mov     lr, pc
    bx      r2
    cmp     r0, #{done}
    bne     .Lparts_return
    mov     r0, r4
    b       .Lparts_resident

.Lparts_no_picture:
    mov     r0, #{no_such_picture}
    b       .Lparts_return

.Lparts_full:
    mov     r0, #{no_room}
    b       .Lparts_return

@ The corner is off screen, but the rest may not be.
.Lparts_at_edge:
    cmp     r3, #{width}
    cmplt   r6, #{height}
    bge     .Lparts_skip
    and     r9, lr, #{side} << {width_shift}
    cmn     r3, r9, lsr #{width_shift}
    andgt   r9, lr, #{side} << {height_shift}
    cmngt   r6, r9, lsr #{height_shift}
    mov     r9, #{shape} & 0xFFFF
    orr     r9, r9, #{shape} & 0xFFFF0000
    ble     .Lparts_skip
    mov     r3, r3, lsl #23             @ x has 9 bits, and y 8
    mov     r3, r3, lsr #23
    and     r6, r6, #0xFF
    b       .Lparts_store
    .size __vblank_place_parts, . - __vblank_place_parts
    .popsection
