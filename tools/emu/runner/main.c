/* Serves requests from standard input until it closes. One process boots many ROMs in turn,
 * because loading libmgba takes longer than most tests. */

enum { PIXELS = GBA_VIDEO_HORIZONTAL_PIXELS * GBA_VIDEO_VERTICAL_PIXELS };

static struct mCore* core;
static mColor screen[PIXELS];

struct Boot {
	uint32_t junk_seed, stack_top, stack_bottom, irq_stack_bottom, rom_size;
	char rom_then_save[];
};

static uint16_t junk(uint32_t* state) {
	*state = *state * 1664525 + 1013904223;
	return *state >> 16;
}

/* As a flash cart's menu may leave the console. The BIOS clears the top of IWRAM. */
static void fill_with_junk(uint32_t state, uint32_t multiboot_size) {
	const uint32_t ranges[][2] = {
		{ 0x02000000 + multiboot_size, 0x02040000 }, { 0x03000000, 0x03007E00 }, { 0x05000000, 0x05000400 },
		{ 0x06000000, 0x06018000 }, { 0x07000000, 0x07000400 },
	};
	for (size_t range = 0; range < sizeof ranges / sizeof *ranges; range++) {
		for (uint32_t at = ranges[range][0]; at < ranges[range][1]; at += 2) core->busWrite16(core, at, junk(&state));
	}
	for (int r = 0; r < ARM_SP; r++) ((struct ARMCore*) core->cpu)->gprs[r] = junk(&state) * 0x10001u;
}

static void switch_off(void) {
	if (!core) return;
	gba = NULL;
	mCoreConfigDeinit(&core->config);
	core->deinit(core);
}

static void boot(const struct Boot* request, uint32_t length) {
	switch_off();
	core = GBACoreCreate();
	core->init(core);
	mCoreInitConfig(core, NULL);
	memset(screen, 0, sizeof screen);
	core->setVideoBuffer(core, screen, GBA_VIDEO_HORIZONTAL_PIXELS);
	core->loadROM(core, VFileMemChunk(request->rom_then_save, request->rom_size));
	uint32_t save_size = length - sizeof *request - request->rom_size;
	if (save_size) core->loadSave(core, VFileMemChunk(request->rom_then_save + request->rom_size, save_size));
	start_audio(core);
	core->reset(core);
	fill_with_junk(request->junk_seed, ((struct GBA*) core->board)->memory.rom ? 0 : request->rom_size);

	gba = core->board;
	gba->idleOptimization = IDLE_LOOP_IGNORE;
	stack_top = request->stack_top;
	stack_bottom = request->stack_bottom;
	irq_stack_bottom = request->irq_stack_bottom;
	profiling = false;
	forget_calls();
	forget_port();
	install_checks();
	install_dma_clock();
	install_motor();
}

/* Accounts for the frame that has just ended. */
static void put_frame(void) {
	put_word(now() - frame_began - spent.idle);
	put_word(spent.dma);
	put_word(stack_used());
	put_word(watched.latest_hblank_write);
	put_backtrace(current_site());
	put_audio(core);
	begin_frame();
}

static void frame(uint32_t keys) {
	hold_keys(core, keys);
	run_frame();
	put_frame();
}

static void stretch(const struct Stretch* request) {
	hold_keys(core, request->keys);
	if (run_stretch(request)) put_frame();
}

static void put_picture(void) {
	static uint16_t pixels[PIXELS];
	for (int at = 0; at < PIXELS; at++) pixels[at] = M_RGB8_TO_BGR5(screen[at]);
	put(pixels, sizeof pixels);
}

/* Looking at memory is not the game's doing, so it causes no fault. */
static void put_memory(uint32_t address, uint32_t length) {
	watched.reported = UINT32_MAX;
	for (uint32_t offset = 0; offset < length; offset++) {
		uint8_t byte = core->rawRead8(core, address + offset, -1);
		put(&byte, 1);
	}
}

static void write_memory(uint32_t address, const char* bytes, uint32_t length) {
	for (uint32_t offset = 0; offset < length; offset++) core->rawWrite8(core, address + offset, -1, bytes[offset]);
}

static void put_save(void) {
	void* bytes;
	size_t length = core->savedataClone(core, &bytes);
	put(bytes, length);
	free(bytes);
}

/* Hands over the cycles counted so far, and counts from zero. */
static void put_profile(void) {
	for (Site site = 1; site < site_count; site++) {
		if (!sites[site].cycles) continue;
		put_word(sites[site].cycles);
		put_word(sites[site].cycles >> 32);
		put_word(sites[site].runs);
		put_word(sites[site].runs >> 32);
		put_backtrace(site);
		sites[site].cycles = sites[site].runs = 0;
	}
	profiling = true;
}

int main(void) {
#ifdef _WIN32
	/* Otherwise Windows changes the bytes that look like line ends. */
	_setmode(_fileno(stdin), _O_BINARY);
	_setmode(_fileno(stdout), _O_BINARY);
#endif
	static struct mLogger logger = { .log = on_log };
	mLogSetDefaultLogger(&logger);
	uint32_t head[2], *body = NULL;
	while (fread(head, sizeof head, 1, stdin)) {
		uint32_t length = head[1];
		body = resize(body, length);
		if (fread(body, 1, length, stdin) != length) break;
		switch ((enum Request) head[0]) {
		case BOOT: boot((const struct Boot*) body, length); break;
		case FRAME: frame(body[0]); break;
		case STRETCH: stretch((const struct Stretch*) body); break;
		case PICTURE: put_picture(); break;
		case READ: put_memory(body[0], body[1]); break;
		case WRITE: write_memory(body[0], (const char*) &body[1], length - 4); break;
		case SAVE: put_save(); break;
		case PROFILE: put_profile(); break;
		case CARTRIDGE_INTERRUPT: GBARaiseIRQ(gba, GBA_IRQ_GAMEPAK, 0); break;
		case SET_CLOCK: set_clock(body[0], body[1]); break;
		case REPLAY: start_replay(core, body, length); break;
		case MOTOR: put_word(is_rumbling()); break;
		}
		send_reply(DONE);
		fflush(stdout);
	}
	return 0;
}
