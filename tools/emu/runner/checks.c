/* What a console would punish and mGBA forgives. */

/* In the order of `Check` in src/check.rs. */
enum Check { COMPLAINT, BYTE_STORE, MISALIGNED, LATE_WRITE, STACK_OVERFLOW, SPRITE_BUDGET, SAVE_ACCESS, PANIC, LATE_ENABLE, SPRITE_REWRITE };

enum { HBLANK_CYCLES = 224, LAST_LINE = 227, DMA_STRIDE = 12, IWRAM = 0x03000000, BIOS_STACK_TOP = 0x03007F00 };

static struct {
	uint32_t reported; /* a bit for each check: one report a frame is enough */
	uint32_t latest_hblank_write;
	uint32_t lowest_sp;
} watched;

/* `stack_top` is 0 while it is unknown. */
static uint32_t stack_top, stack_bottom, irq_stack_bottom;
static bool stored_across_seam;
static Site dma_starter[4], oam_writer, control_writer;
static struct ARMMemory plain_bus;
static void (*plain_draw_line)(struct GBAVideoRenderer*, int y);

/* What a DMA channel does is the fault of the code that started it. */
static Site culprit(void) {
	return gba->performingDMA ? dma_starter[gba->performingDMA >> 1] : current_site();
}

static void report_list(enum Check check, Site site, const char* format, va_list arguments) {
	if (watched.reported & 1 << check) return;
	watched.reported |= 1 << check;
	put_word(check);
	put_backtrace(site);
	put_text(format, arguments);
	send_reply(FAULT);
}

static void report(enum Check check, Site site, const char* format, ...) {
	va_list arguments;
	va_start(arguments, format);
	report_list(check, site, format, arguments);
	va_end(arguments);
}

static void on_log(struct mLogger* logger, int category, enum mLogLevel level, const char* format, va_list arguments) {
	(void) logger;
	if (!gba) return;
	if (!strcmp(mLogCategoryId(category), "gba.debug")) {
		if (take_cue(format, arguments)) return;
		put_word(level);
		put_backtrace(current_site());
		put_text(format, arguments);
		send_reply(LOG);
	} else if (level & ~(mLOG_INFO | mLOG_DEBUG)) {
		report_list(COMPLAINT, culprit(), format, arguments);
	}
}

/* The chip takes a gap in a transfer for its end. */
static void check_eeprom(void) {
	struct GBADMA* dma = &gba->memory.dma[3];
	bool under_way = dma->nextCount > 0 && dma->nextCount < dma->count;
	if (under_way && gba->performingDMA >> 1 != 3 && (dma->source >> 24 == 0xD || dma->dest >> 24 == 0xD)) {
		report(SAVE_ACCESS, dma_starter[3], "DMA %d interrupted an EEPROM transfer", gba->performingDMA >> 1);
	}
}

static void check_access(const char* kind, uint32_t address, uint32_t size) {
	if (gba->performingDMA) check_eeprom();
	if (address >> 25 == 7 && (size > 1 || gba->performingDMA)) {
		report(SAVE_ACCESS, culprit(), "%u-bit %s at 0x%08X: save memory takes only bytes, and no DMA", 8 * size, kind,
		       address);
	} else if (address & (size - 1) && !gba->performingDMA) {
		/* mGBA itself complains of misaligned DMA. */
		report(MISALIGNED, culprit(), "%u-bit %s at 0x%08X", 8 * size, kind, address);
	}
}

static void check_load(uint32_t address, uint32_t size) {
	check_access("load", address, size);
	if (address >> 25 == 7 && current_address >= 0x08000000) {
		report(SAVE_ACCESS, culprit(), "load at 0x%08X by code in ROM: it has to run from RAM", address);
	}
}

/* mGBA draws each line in an instant, so it shows no tear where a console would. */
static void check_timing(const char* target, uint32_t address) {
	if (GBARegisterDISPCNTIsForcedBlank(gba->memory.io[0])) return;
	int line = gba->video.vcount, left = mTimingUntil(&gba->timing, &gba->video.event);
	const char* by = gba->performingDMA ? "DMA write" : "write";
	if (line == LAST_LINE && address >> 24 == 7) {
		report(LATE_WRITE, culprit(), "%s to OAM (0x%08X) on line 227, while line 0's sprites are prepared", by, address);
	} else if (line >= GBA_VIDEO_VERTICAL_PIXELS) {
		return;
	} else if (!GBARegisterDISPSTATIsInHblank(gba->memory.io[2])) {
		report(LATE_WRITE, culprit(), "%s to %s (0x%08X) %d cycles into the drawing of line %d", by, target, address,
		       VIDEO_HORIZONTAL_LENGTH - HBLANK_CYCLES - left, line);
	} else if (HBLANK_CYCLES - left > (int) watched.latest_hblank_write) {
		watched.latest_hblank_write = HBLANK_CYCLES - left;
	}
}

static void check_store(uint32_t address, uint32_t size) {
	static const char* video_memory[] = { "the palette", "VRAM", "OAM" };
	check_access("store", address, size);
	uint32_t region = address >> 24, io = address - 0x04000000;
	if (region >= 5 && region <= 7) {
		if (size == 1) report(BYTE_STORE, culprit(), "8-bit store to %s (0x%08X)", video_memory[region - 5], address);
		if (region != 6) check_timing(video_memory[region - 5], address);
		if (region == 7) oam_writer = culprit();
	} else if (io < 0x56 && io / 4 != 1) {
		if (io < 2) control_writer = culprit();
		const char* name = GBAIORegisterNames[io / 2];
		check_timing(name ? name : "a display register", address);
	} else if (io >= 0xB0 && io < 0xE0 && (io - 0xB0) % DMA_STRIDE >= 8) {
		dma_starter[(io - 0xB0) / DMA_STRIDE] = culprit();
	}
}

/* A multiboot image may look for a clock or a motor, of which mGBA would complain. An empty slot
 * answers with half the address. */
static bool is_empty_slot(uint32_t address) {
	return !gba->memory.rom && address >= 0x080000C4 && address < 0x080000CA;
}

#define WATCH(BITS) \
	static uint32_t load##BITS(struct ARMCore* cpu, uint32_t address, int* cycles) { \
		check_load(address, BITS / 8); \
		if (is_empty_slot(address)) return (uint##BITS##_t) (address / 2); \
		return plain_bus.load##BITS(cpu, address, cycles); \
	} \
	static void store##BITS(struct ARMCore* cpu, uint32_t address, int##BITS##_t value, int* cycles) { \
		check_store(address, BITS / 8); \
		if (!is_empty_slot(address)) plain_bus.store##BITS(cpu, address, value, cycles); \
	}
WATCH(8)
WATCH(16)
WATCH(32)

/* Returns whether the block lies across the seam of EWRAM and IWRAM, which mGBA gets wrong. */
static bool check_block(void (*check)(uint32_t, uint32_t), uint32_t base, int registers, enum LSMDirection direction) {
	uint32_t bytes = 4 * popcount32(registers);
	uint32_t lowest = (direction & LSM_D ? base - bytes : base) + (direction == LSM_IB || direction == LSM_DA ? 4 : 0);
	for (uint32_t offset = 0; offset < bytes; offset += 4) check(lowest + offset, 4);
	return lowest < IWRAM && lowest + bytes > IWRAM;
}

static uint32_t load_block(struct ARMCore* cpu, uint32_t base, int registers, enum LSMDirection direction, int* cycles) {
	/* The SDK notices a store that goes astray, and cannot notice a load. */
	if (check_block(check_load, base, registers, direction) && !stored_across_seam) {
		report(STACK_OVERFLOW, culprit(), "the stack outgrew IWRAM, and mGBA misreads a value that lies across its end");
	}
	return plain_bus.loadMultiple(cpu, base, registers, direction, cycles);
}

static uint32_t store_block(struct ARMCore* cpu, uint32_t base, int registers, enum LSMDirection direction, int* cycles) {
	stored_across_seam |= check_block(check_store, base, registers, direction);
	return plain_bus.storeMultiple(cpu, base, registers, direction, cycles);
}

static void check_stack(void) {
	uint32_t sp = gba->cpu->gprs[ARM_SP];
	/* Without symbols, the stack starts where start-up first moves it. */
	if (!stack_top && on_main_stack() && sp != BIOS_STACK_TOP) stack_top = sp;
	if (on_main_stack() && sp < watched.lowest_sp) {
		watched.lowest_sp = sp;
		if (sp < stack_bottom) {
			report(STACK_OVERFLOW, current_site(), "the stack reached 0x%08X, and may go no lower than 0x%08X", sp,
			       stack_bottom);
		}
	} else if (gba->cpu->privilegeMode == MODE_IRQ && sp < irq_stack_bottom) {
		report(STACK_OVERFLOW, current_site(), "the IRQ stack reached 0x%08X, below its end", sp);
	}
}

static uint32_t stack_used(void) {
	return stack_top > watched.lowest_sp ? stack_top - watched.lowest_sp : 0;
}

/* A sprite costs its width, or 10 and twice its width if affine, even when it lies to one side of
 * the screen. Each entry passed over on the way to it costs 2. */
static void check_sprites(int line) {
	uint16_t control = gba->memory.io[0];
	if (!GBARegisterDISPCNTIsObjEnable(control) || GBARegisterDISPCNTIsForcedBlank(control)) return;
	int budget = GBARegisterDISPCNTIsHblankIntervalFree(control) ? 954 : 1210;
	int cycles = 0, needed = 0, first_lost = -1;
	for (int index = 0; index < 128; index++) {
		struct GBAObj* sprite = &gba->video.oam.obj[index];
		const int* size = GBAVideoObjSizes[GBAObjAttributesAGetShape(sprite->a) * 4 + GBAObjAttributesBGetSize(sprite->b)];
		bool affine = GBAObjAttributesAIsTransformed(sprite->a);
		int doubled = GBAObjAttributesAGetDoubleSize(sprite->a); /* or hidden, if not affine */
		int row = (line - GBAObjAttributesAGetY(sprite->a)) & 255;
		if ((doubled && !affine) || row >= size[1] << doubled) {
			cycles += 2;
			continue;
		}
		needed = cycles += affine ? 10 + 2 * (size[0] << doubled) : size[0];
		if (needed > budget && first_lost < 0) first_lost = index;
	}
	if (first_lost >= 0) {
		report(SPRITE_BUDGET, oam_writer, "line %d needs %d sprite cycles and has %d, so it drops OAM entries from %d on",
		       line, needed, budget, first_lost);
	}
}

static void check_enables(int line) {
	static const char* layers[] = { "background 0 was", "background 1 was", "background 2 was", "background 3 was", "sprites were" };
	static uint16_t on_the_line_before;
	uint16_t control = gba->memory.io[0];
	int turned_on = (control & ~on_the_line_before) >> 8 & 0x1F;
	for (int layer = 0; layer < 5 && line && !GBARegisterDISPCNTIsForcedBlank(control); layer++) {
		if (!(turned_on >> layer & 1)) continue;
		report(LATE_ENABLE, control_writer,
		       "%s turned on for line %d, which a console shows up to 3 lines late: keep it on, and hide it with a window",
		       layers[layer], line);
	}
	on_the_line_before = control;
}

static void check_rewrites(int line); /* in oam.c */

static void draw_line(struct GBAVideoRenderer* renderer, int line) {
	check_enables(line);
	check_sprites(line);
	check_rewrites(line);
	plain_draw_line(renderer, line);
}

static void install_checks(void) {
	struct ARMMemory* bus = &gba->cpu->memory;
	plain_bus = *bus;
	bus->load8 = load8;
	bus->load16 = load16;
	bus->load32 = load32;
	bus->loadMultiple = load_block;
	bus->store8 = store8;
	bus->store16 = store16;
	bus->store32 = store32;
	bus->storeMultiple = store_block;
	plain_draw_line = gba->video.renderer->drawScanline;
	gba->video.renderer->drawScanline = draw_line;
	memset(dma_starter, 0, sizeof dma_starter);
	oam_writer = control_writer = 0;
	stored_across_seam = false;
}
