/* The memory layout of a cartridge ROM. vblank's build script puts this file on the search path.

   IWRAM is filled from the top down, so that the stack is lowest and can grow into no static.
   src/rt/stack.rs tells what lies below it.

     0x03007D70  the stacks of interrupts and BIOS calls
                 .bss             statics that start as zeros
                 .iwram           other statics, and code that must be in IWRAM
                 .iwram_optional  code that is only faster there
                 .iwram_tuned     code that `vblank tune` chose
     0x03000000  the stack */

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
  rom   (rx)  : ORIGIN = 0x08000000, LENGTH = 96M

  /* No memory, but an account of the IWRAM that optional code may take. When it is overdrawn, the
     linker spills that code to ROM, last section first. The stack keeps what the game asks for if
     IWRAM can give that, and otherwise 8 KiB. */
  spare (w!x) : ORIGIN = 0x03008000, LENGTH = 0x7D70 - MIN(0x7D70,
    SIZEOF(.iwram) + SIZEOF(.bss) + 8 + MAX(__stack_reserve,
      __stack_wanted && __stack_wanted + SIZEOF(.iwram) + SIZEOF(.bss) <= 0x7D70 ? __stack_wanted : 8K))
  /* Likewise for tuned code, which has what is left beside the stack that the tool measured. */
  tuning (w!x) : ORIGIN = 0x03008000, LENGTH = DEFINED(__untuned) ? 0 : 0x7D70 - MIN(0x7D70,
    SIZEOF(.iwram) + SIZEOF(.bss) + SIZEOF(.iwram_optional) + 8 + MAX(MAX(__stack_reserve, __tuned_stack),
      __stack_wanted + SIZEOF(.iwram) + SIZEOF(.bss) <= 0x7D70 ? __stack_wanted : 0))
}

SECTIONS {
  CLASS(optional) { *(SORT_BY_NAME(.iwram.optional.*)) }
  /* The game's list if the folder that cargo builds in has one, or else the SDK's empty one. */
  INCLUDE vblank-tune.ld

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

  .ewram : ALIGN(4) {
    __ewram_start = .;
    *(.vblank.ewram_start)
    *(.ewram .ewram.*)
    . = ALIGN(4);
    __ewram_end = .;
  } > ewram AT> rom
  __ewram_load = LOADADDR(.ewram);

  /* MIN is for the first pass, when an address that is still 0 would overdraw the account. */
  .iwram_tuned
    MIN(0x03007D70, (ADDR(.iwram_optional) - SIZEOF(.iwram_tuned)) & -MAX(4, ALIGNOF(.iwram_tuned))) : {
    __tuned_start = .;
    CLASS(tuned)
    . = ALIGN(4);
    __tuned_end = .;
  } > tuning AT> rom
  __tuned_load = LOADADDR(.iwram_tuned);

  .iwram_optional
    MIN(0x03007D70, (ADDR(.iwram) - SIZEOF(.iwram_optional)) & -MAX(4, ALIGNOF(.iwram_optional))) : {
    __optional_start = .;
    CLASS(optional)
    . = ALIGN(4);
    __optional_end = .;
  } > spare AT> rom
  __optional_load = LOADADDR(.iwram_optional);

  .iwram ((ADDR(.bss) - SIZEOF(.iwram)) & -MAX(4, ALIGNOF(.iwram))) : {
    __iwram_start = .;
    *(.iwram .iwram.*)
    *(.data .data.*)
    . = ALIGN(4);
    __iwram_end = .;
  } > iwram AT> rom
  __iwram_load = LOADADDR(.iwram);

  .spilled : ALIGN(4) {
    __spilled_start = .;
    CLASS(optional)
    __spilled_end = .;
    CLASS(tuned)
    . = ALIGN(4);
  } > rom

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

  .bss ((__irq_stack_bottom - SIZEOF(.bss)) & -MAX(4, ALIGNOF(.bss))) (NOLOAD) : {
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

__stack_top = ABSOLUTE(__tuned_start) & -8;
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

ASSERT(__ewram_bss_end <= 0x02040000, "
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
