/* The memory layout of a cartridge ROM. vblank's build script puts this file on the search path.

   IWRAM is filled from the top down, so that the stack is lowest and can grow into no static.
   src/rt/stack.rs tells what lies below it.

     0x03007D70  the stacks of interrupts and BIOS calls
                 .bss             statics that start as zeros
                 .iwram           other statics, and code that must be in IWRAM
                 .optional_*      code that is only faster there
                 .tuned           code that `vblank tune` chose
     0x03000000  the stack

   With `--defsym=__multiboot=1`, what would be the ROM lies at the start of EWRAM. */

ENTRY(__vblank_start)
EXTERN(__vblank_start)

/* Interrupts nest 15 deep at most. Below 0x03007FE0, each level has 16 bytes for a BIOS call in
   progress, and then 24 of IRQ stack. */
__irq_stack_top = 0x03007EF0;
__irq_stack_bottom = 0x03007D70;

/* A game whose statics leave less IWRAM than this is refused. Override it with
   `-Clink-arg=--defsym=__stack_reserve=BYTES`, ahead of `-Clink-arg=-Tlinker.ld`. */
PROVIDE(__stack_reserve = 3072);
/* What `#[vblank::entry(stack = BYTES)]` asks for. */
PROVIDE(__stack_wanted = 0);

/* A file of tests needs no `main`. */
PROVIDE(__vblank_main = 0);

/* What `compiler_fence` calls. */
PROVIDE(__sync_synchronize = __vblank_fence);

MEMORY {
  /* Larger than the hardware, so that the assertions below speak before the linker's own message. */
  ewram (w!x) : ORIGIN = 0x02000000, LENGTH = 16M
  iwram (w!x) : ORIGIN = 0x03000000, LENGTH = 16M
  rom   (rx)  : ORIGIN = DEFINED(__multiboot) ? 0x02000000 : 0x08000000, LENGTH = 96M

  /* No memories, but names for sections that may go to IWRAM or ROM. The linker checks only that
     a section ends below its region's end. With a region each, no two are loaded as one piece. */
  frame   : ORIGIN = 0x10000000, LENGTH = 16M
  sprites : ORIGIN = 0x10000000, LENGTH = 16M
  others  : ORIGIN = 0x10000000, LENGTH = 16M
  text    : ORIGIN = 0x10000000, LENGTH = 16M
  bitmaps : ORIGIN = 0x10000000, LENGTH = 16M
  tuned   : ORIGIN = 0x10000000, LENGTH = 16M
}

SECTIONS {
  /* Optional code moves in these groups, by the start of its sections' names. */
  CLASS(frame) { *(.iwram.optional.a_* .iwram.optional.vblank_*) }
  CLASS(sprites) { *(.iwram.optional.sprite* .iwram.optional.transform*) }
  CLASS(text) { *(.iwram.optional.text*) }
  CLASS(bitmaps) { *(.iwram.optional.bitmap*) }
  CLASS(others) { *(.iwram.optional.*) }
  /* The game's list if the folder that cargo builds in has one, or else the SDK's empty one. */
  INCLUDE vblank-tune.ld

  /* The linker goes through this until the sizes have settled. */
  __bss_at = (__irq_stack_bottom - SIZEOF(.bss)) & -MAX(4, ALIGNOF(.bss));
  __optional_end = (__bss_at - SIZEOF(.iwram)) & -MAX(4, ALIGNOF(.iwram));

  /* Each group in turn gets IWRAM if that leaves the stack what the game asks for, or else 8 KiB.
     Otherwise it runs where it is loaded. The linker's own spilling of section classes would stop
     at the first thunk. */
  __stack_asked = 0x03000000 + __stack_wanted <= __optional_end ? __stack_wanted : 0;
  __limit = 0x03000000 + MAX(__stack_reserve, __stack_asked ? __stack_asked : 8K);
  __frame_at = (__optional_end - SIZEOF(.optional_frame)) & -MAX(4, ALIGNOF(.optional_frame));
  __below_frame = __frame_at >= __limit ? __frame_at : __optional_end;
  __sprites_at = (__below_frame - SIZEOF(.optional_sprites)) & -MAX(4, ALIGNOF(.optional_sprites));
  __below_sprites = __sprites_at >= __limit ? __sprites_at : __below_frame;
  __others_at = (__below_sprites - SIZEOF(.optional_others)) & -MAX(4, ALIGNOF(.optional_others));
  __below_others = __others_at >= __limit ? __others_at : __below_sprites;
  __text_at = (__below_others - SIZEOF(.optional_text)) & -MAX(4, ALIGNOF(.optional_text));
  __below_text = __text_at >= __limit ? __text_at : __below_others;
  __bitmaps_at = (__below_text - SIZEOF(.optional_bitmaps)) & -MAX(4, ALIGNOF(.optional_bitmaps));
  __optional_start = __bitmaps_at >= __limit ? __bitmaps_at : __below_text;

  /* Tuned code must leave the stack that the tool measured. The tool turns it off to compare. */
  __tuned_limit = DEFINED(__untuned) ? 0x03008000
    : 0x03000000 + MAX(__stack_reserve, MAX(__stack_asked, __tuned_stack));
  __tuned_at = (__optional_start - SIZEOF(.tuned)) & -MAX(4, ALIGNOF(.tuned));
  __stack_top = (__tuned_at >= __tuned_limit ? __tuned_at : __optional_start) & -8;

  .text : {
    KEEP(*(.vblank.header))
    . = ALIGN(4);
    __save_id_start = .;
    *(.vblank.save_id.eeprom*)
    __eeprom_id_end = .;
    *(.vblank.save_id.*)
    __save_id_end = .;
    *(.text .text.*)
    . = ALIGN(4);
  } > rom

  .ewram (DEFINED(__multiboot) ? ALIGN(MAX(ABSOLUTE(__rom_end), 0x02000000), MAX(16, ALIGNOF(.ewram))) : 0x02000000) : {
    __ewram_start = .;
    *(.vblank.ewram_start)
    *(.ewram .ewram.*)
    . = ALIGN(4);
    __ewram_end = .;
  } > ewram AT> rom
  __ewram_load = LOADADDR(.ewram);

  .iwram __optional_end : {
    __iwram_start = .;
    *(.iwram .iwram.*)
    *(.data .data.*)
    . = ALIGN(4);
    __iwram_end = .;
  } > iwram AT> rom
  __iwram_load = LOADADDR(.iwram);

  .optional_frame (__frame_at >= __limit ? __frame_at
    : ALIGN(LOADADDR(.iwram) + SIZEOF(.iwram), ALIGNOF(.optional_frame))) : {
    __frame_start = .; CLASS(frame) . = ALIGN(4); __frame_end = .;
  } > frame AT> rom
  __frame_load = LOADADDR(.optional_frame);

  .optional_sprites (__sprites_at >= __limit ? __sprites_at
    : ALIGN(LOADADDR(.optional_frame) + SIZEOF(.optional_frame), ALIGNOF(.optional_sprites))) : {
    __sprites_start = .; CLASS(sprites) . = ALIGN(4); __sprites_end = .;
  } > sprites AT> rom
  __sprites_load = LOADADDR(.optional_sprites);

  .optional_others (__others_at >= __limit ? __others_at
    : ALIGN(LOADADDR(.optional_sprites) + SIZEOF(.optional_sprites), ALIGNOF(.optional_others))) : {
    __others_start = .; CLASS(others) . = ALIGN(4); __others_end = .;
  } > others AT> rom
  __others_load = LOADADDR(.optional_others);

  .optional_text (__text_at >= __limit ? __text_at
    : ALIGN(LOADADDR(.optional_others) + SIZEOF(.optional_others), ALIGNOF(.optional_text))) : {
    __text_start = .; CLASS(text) . = ALIGN(4); __text_end = .;
  } > text AT> rom
  __text_load = LOADADDR(.optional_text);

  .optional_bitmaps (__bitmaps_at >= __limit ? __bitmaps_at
    : ALIGN(LOADADDR(.optional_text) + SIZEOF(.optional_text), ALIGNOF(.optional_bitmaps))) : {
    __bitmaps_start = .; CLASS(bitmaps) . = ALIGN(4); __bitmaps_end = .;
  } > bitmaps AT> rom
  __bitmaps_load = LOADADDR(.optional_bitmaps);

  .tuned (__tuned_at >= __tuned_limit ? __tuned_at
    : ALIGN(LOADADDR(.optional_bitmaps) + SIZEOF(.optional_bitmaps), ALIGNOF(.tuned))) : {
    __tuned_start = .; CLASS(tuned) . = ALIGN(4); __tuned_end = .;
  } > tuned AT> rom
  __tuned_load = LOADADDR(.tuned);

  .rodata : ALIGN(4) {
    __vblank_tests_start = .;
    KEEP(*(.vblank_tests .vblank_tests.*))
    __vblank_tests_end = .;
    *(.rodata .rodata.*)
    . = ALIGN(4);
    __rom_end = .;
  } > rom

  .ewram_bss (NOLOAD) : ALIGN(4) {
    __ewram_bss_start = .;
    *(.bss.ewram .bss.ewram.*)
    . = ALIGN(4);
    __ewram_bss_end = .;
  } > ewram AT> ewram
  __ewram_bss_words = SIZEOF(.ewram_bss) / 4;

  .bss __bss_at (NOLOAD) : {
    __bss_start = .;
    *(.bss .bss.* COMMON)
    . = ALIGN(4);
    __bss_end = .;
  } > iwram AT> iwram
  __bss_words = SIZEOF(.bss) / 4;

  /* What `vblank size` knows of assets. It stays in the ELF. */
  .vblank_assets 0 (INFO) : { KEEP(*(.vblank_assets)) }

  /DISCARD/ : { *(.ARM.exidx .ARM.exidx.* .ARM.extab .ARM.extab.*) }
}

/* The end of EWRAM's statics, in the mirror that lies just below IWRAM. */
__stack_bottom = ABSOLUTE(__ewram_bss_end) + 0x00FC0000;
__stack_in_ewram = __stack_wanted > __stack_top - 0x03000000 ? __stack_wanted : 0;

ASSERT(__vblank_main != 0 || __vblank_tests_end > __vblank_tests_start, "
vblank: the program has nowhere to start. Mark a function #[vblank::entry], or #[vblank::test].")

ASSERT(0x03000000 + __stack_reserve <= __stack_top, "
vblank: IWRAM is full. Its 32 KiB hold statics, #[iwram] functions and the stack (3 KiB reserved).
Mark large statics #[vblank::ewram], or take #[vblank::iwram] off some functions.")

ASSERT(!__stack_in_ewram || __ewram_bss_end + __stack_in_ewram <= 0x02040000, "
vblank: neither IWRAM nor EWRAM has room for the stack that #[vblank::entry] asks for.
Ask for less, or make the #[vblank::ewram] statics smaller.")

/* The tool reports a multiboot image that is too large, as it can give the sizes. */
ASSERT(DEFINED(__multiboot) || __ewram_bss_end <= 0x02040000, "
vblank: EWRAM is full. Its 256 KiB hold everything marked #[vblank::ewram].
Data that never changes needs no attribute: it stays in ROM.")

ASSERT(__rom_end <= 0x0A000000, "
vblank: the ROM is larger than 32 MiB, the most that a cartridge can hold.
Compress or remove assets.")

ASSERT(__save_id_end - __save_id_start <= 16, "
vblank: the game opens more than one type of save memory, and a cartridge has only one.
Keep one of gba.save's sram, flash_64k, flash_128k, eeprom_512 and eeprom_8k.")

ASSERT(__eeprom_id_end == __save_id_start || __rom_end <= 0x09FFFF00, "
vblank: the ROM reaches its last 256 bytes of addresses, which belong to the EEPROM.
Compress or remove assets.")
