/* One console's end of a link cable, in multiplayer mode. src/cable.rs joins several.
 *
 * It watches the game's stores and sets the port's registers itself, because mGBA's interface for
 * link drivers differs between versions. */

enum { SIOMULTI = 0x120, SIOCNT = 0x128, SIOMLT_SEND = 0x12A, IO_BASE = 0x04000000 };
enum { PORT_CHILD = 4, PORT_READY = 8, PORT_RESULT = 0x70, PORT_BUSY = 0x80, PORT_STATUS = 0xFC, PORT_IRQ = 0x4000 };

/* A request to run. src/cable.rs sends the same words. */
struct Stretch {
	uint32_t keys, cycles;
	uint32_t wires;    /* PORT_CHILD and PORT_READY */
	uint32_t duration; /* of a transfer that begins now, or 0 */
	uint32_t result;   /* that transfer's place and error bits */
	uint16_t received[4];
};

static struct {
	struct ARMMemory bus;
	struct mTimingEvent fence, arrival;
	struct Stretch transfer;
	uint16_t status;
	bool is_plugged_in, wants_start, is_at_fence;
} port;

static bool is_multiplayer(uint16_t control) {
	return !(gba->sio.rcnt & 0x8000) && (control & 0x3000) == 0x2000;
}

static void show_status(void) {
	if (is_multiplayer(gba->sio.siocnt)) gba->sio.siocnt = (gba->sio.siocnt & ~PORT_STATUS) | port.status;
}

/* Takes the start bit out of a store to SIOCNT, or mGBA would make a transfer of its own. */
static uint32_t take_start(uint32_t address, uint32_t value, uint32_t size) {
	if (address != IO_BASE + SIOCNT || !is_multiplayer(size == 1 ? gba->sio.siocnt : value)) return value;
	if (value & PORT_BUSY && !(port.status & (PORT_CHILD | PORT_BUSY))) {
		port.status |= PORT_BUSY;
		port.wants_start = true;
	}
	return value & ~PORT_BUSY;
}

#define WATCH_PORT(BITS) \
	static void port_store##BITS(struct ARMCore* cpu, uint32_t address, int##BITS##_t value, int* cycles) { \
		port.bus.store##BITS(cpu, address, take_start(address, value, BITS / 8), cycles); \
		if (address >> 24 == IO_BASE >> 24) show_status(); \
	}
WATCH_PORT(8)
WATCH_PORT(16)
WATCH_PORT(32)

static void reach_fence(struct mTiming* timing, void* context, uint32_t lateness) {
	(void) timing, (void) context, (void) lateness;
	port.is_at_fence = gba->earlyExit = true;
}

static void end_transfer(struct mTiming* timing, void* context, uint32_t lateness) {
	(void) timing, (void) context;
	port.status = (port.status & ~(PORT_BUSY | PORT_RESULT)) | port.transfer.result;
	if (!is_multiplayer(gba->sio.siocnt)) return;
	memcpy(&gba->memory.io[SIOMULTI / 2], port.transfer.received, sizeof port.transfer.received);
	show_status();
	if (gba->sio.siocnt & PORT_IRQ) GBARaiseIRQ(gba, GBA_IRQ_SIO, lateness);
}

static void begin_transfer(const struct Stretch* stretch) {
	port.transfer = *stretch;
	port.status |= PORT_BUSY;
	memset(&gba->memory.io[SIOMULTI / 2], 0xFF, sizeof stretch->received);
	mTimingDeschedule(&gba->timing, &port.arrival);
	mTimingSchedule(&gba->timing, &port.arrival, stretch->duration);
}

static void forget_port(void) {
	memset(&port, 0, sizeof port);
}

static void plug_in(void) {
	struct ARMMemory* bus = &gba->cpu->memory;
	port.bus = *bus;
	bus->store8 = port_store8;
	bus->store16 = port_store16;
	bus->store32 = port_store32;
	port.fence = (struct mTimingEvent) { .callback = reach_fence, .name = "fence", .priority = 0x80 };
	port.arrival = (struct mTimingEvent) { .callback = end_transfer, .name = "arrival", .priority = 0x80 };
	port.is_plugged_in = true;
}

/* Runs for the stretch's cycles, or until the game starts a transfer or a frame ends, which it tells. */
static bool run_stretch(const struct Stretch* stretch) {
	if (!port.is_plugged_in) plug_in();
	port.status = (port.status & ~(PORT_CHILD | PORT_READY)) | stretch->wires;
	if (stretch->duration) begin_transfer(stretch);
	show_status();

	/* A look at memory since the last stretch has turned the reports off. */
	watched.reported = 0;
	uint32_t began = now(), frame = gba->video.frameCounter;
	port.wants_start = port.is_at_fence = false;
	mTimingSchedule(&gba->timing, &port.fence, stretch->cycles);
	while ((uint32_t) gba->video.frameCounter == frame && !port.wants_start && !port.is_at_fence) {
		while (gba->cpu->cycles < gba->cpu->nextEvent && !port.wants_start) run_instruction();
		if (!port.wants_start) run_events();
	}
	mTimingDeschedule(&gba->timing, &port.fence);

	bool has_ended = (uint32_t) gba->video.frameCounter != frame;
	put_word(now() - began);
	put_word(is_multiplayer(gba->sio.siocnt));
	put_word(port.wants_start);
	put_word(gba->sio.siocnt & 3);
	put_word(gba->memory.io[SIOMLT_SEND / 2]);
	put_word(has_ended);
	return has_ended;
}
