/* The memory layout of a cartridge ROM. vblank's build script puts this file on the search path. */

ENTRY(__vblank_start)
EXTERN(__vblank_start)

/* Larger than the hardware, so that the assertions below speak before the linker's own message does. */
MEMORY {
  ewram (w!x) : ORIGIN = 0x02000000, LENGTH = 16M
  iwram (w!x) : ORIGIN = 0x03000000, LENGTH = 16M
  rom   (rx)  : ORIGIN = 0x08000000, LENGTH = 96M
}

/* Interrupts nest 15 deep at most. Below 0x03007FE0, each level has 16 bytes for a BIOS call in
   progress, and then 24 of IRQ stack; a split takes 12 more. */
__irq_stack_top = 0x03007EF0;
__stack_top = 0x03007D70;

/* Override with `-Clink-arg=--defsym=__stack_reserve=BYTES`, ahead of `-Clink-arg=-Tlinker.ld`. */
PROVIDE(__stack_reserve = 4096);

/* A file of tests needs no `main`. */
PROVIDE(__vblank_main = 0);

SECTIONS {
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

  .rodata : ALIGN(4) {
    __vblank_tests_start = .;
    KEEP(*(.vblank_tests .vblank_tests.*))
    __vblank_tests_end = .;
    *(.rodata .rodata.*)
    . = ALIGN(4);
  } > rom

  .ewram : ALIGN(4) {
    __ewram_start = .;
    *(.ewram .ewram.*)
    . = ALIGN(4);
    __ewram_end = .;
  } > ewram AT> rom
  __ewram_load = LOADADDR(.ewram);

  .iwram : ALIGN(4) {
    __iwram_start = .;
    *(.iwram .iwram.*)
    *(.data .data.*)
    . = ALIGN(4);
    __iwram_end = .;
  } > iwram AT> rom
  __iwram_load = LOADADDR(.iwram);

  .ewram_bss (NOLOAD) : ALIGN(4) {
    __ewram_bss_start = .;
    *(.bss.ewram .bss.ewram.*)
    . = ALIGN(4);
    __ewram_bss_end = .;
  } > ewram AT> ewram

  .bss (NOLOAD) : ALIGN(4) {
    __bss_start = .;
    *(.bss .bss.* COMMON)
    . = ALIGN(4);
    __bss_end = .;
  } > iwram AT> iwram
  __stack_bottom = __bss_end;

  /* What `vblank size` knows of assets. It stays in the ELF. */
  .vblank_assets 0 (INFO) : { KEEP(*(.vblank_assets)) }

  /DISCARD/ : { *(.ARM.exidx .ARM.exidx.* .ARM.extab .ARM.extab.*) }
}

ASSERT(__vblank_main != 0 || __vblank_tests_end > __vblank_tests_start, "
vblank: the program has nowhere to start. Mark a function #[vblank::entry], or #[vblank::test].")

ASSERT(__stack_bottom + __stack_reserve <= __stack_top, "
vblank: IWRAM is full. Its 32 KiB hold statics, #[iwram] functions and the stack (4 KiB reserved).
Mark large statics #[vblank::ewram], or take #[vblank::iwram] off some functions.")

ASSERT(__ewram_bss_end <= 0x02040000, "
vblank: EWRAM is full. Its 256 KiB hold everything marked #[vblank::ewram].
Data that never changes needs no attribute: it stays in ROM.")

ASSERT(__iwram_load + SIZEOF(.iwram) <= 0x0A000000, "
vblank: the ROM is larger than 32 MiB, the most that a cartridge can hold.
Compress or remove assets.")

ASSERT(__save_id_end - __save_id_start <= 16, "
vblank: the game opens more than one type of save memory, and a cartridge has only one.
Keep one of gba.save's sram, flash_64k, flash_128k, eeprom_512 and eeprom_8k.")

ASSERT(__eeprom_id_end == __save_id_start || __iwram_load + SIZEOF(.iwram) <= 0x09FFFF00, "
vblank: the ROM reaches its last 256 bytes of addresses, which belong to the EEPROM.
Compress or remove assets.")
