/* Runs a frame one instruction at a time, and accounts for its cycles. */

static struct {
	uint32_t idle; /* halted, with no DMA running */
	uint32_t dma;
} spent;

static bool profiling;
static void (*plain_dma_step)(struct mTiming*, void*, uint32_t);

/* mGBA moves one unit per event, and leaves the time of the next in `when`. */
static void dma_step(struct mTiming* timing, void* context, uint32_t lateness) {
	struct GBADMA* channel = &gba->memory.dma[gba->memory.activeDMA];
	bool finished = !(channel->nextCount & 0xFFFFF);
	uint32_t began = channel->nextCount == channel->count ? now() : (uint32_t) channel->when;
	plain_dma_step(timing, context, lateness);
	if (!finished) spent.dma += channel->when - began;
}

static void install_dma_clock(void) {
	plain_dma_step = gba->memory.dmaEvent.callback;
	gba->memory.dmaEvent.callback = dma_step;
}

#ifdef MGBA_0_11
static int32_t deferred_event;

static void defer_events(struct ARMCore* cpu) {
	deferred_event = cpu->nextEvent;
	cpu->nextEvent = INT32_MAX;
}

/* Here ARMRun goes on to the events that are due, and through a halt. Those are `run_events`'s. */
static void step_processor(struct ARMCore* cpu) {
	void (*process_events)(struct ARMCore*) = cpu->irqh.processEvents;
	cpu->irqh.processEvents = defer_events;
	deferred_event = INT32_MAX;
	ARMRun(cpu);
	if (deferred_event != INT32_MAX) cpu->nextEvent = deferred_event;
	cpu->irqh.processEvents = process_events;
}
#else
#define step_processor ARMRun
#endif

static void run_instruction(void) {
	current_address = next_address();
	uint32_t following = current_address + instruction_size(), began = gba->cpu->cycles;
	Site site = profiling ? current_site() : 0;
	step_processor(gba->cpu);
	if (site) {
		sites[site].cycles += (uint32_t) gba->cpu->cycles - began;
		sites[site].runs++;
	}
	check_stack();
	if (next_address() != following) follow_jump(following);
}

/* The display, timers, DMA, and the start of an interrupt. */
static void run_events(void) {
	bool halted = gba->cpu->halted;
	uint32_t resume_at = next_address(), began = now() - spent.dma;
	gba->cpu->irqh.processEvents(gba->cpu);
	if (halted) spent.idle += now() - spent.dma - began;
	if (next_address() != resume_at) enter(0, resume_at);
}

static uint32_t frame_began;

static void begin_frame(void) {
	frame_began = now();
	memset(&spent, 0, sizeof spent);
	memset(&watched, 0, sizeof watched);
	watched.lowest_sp = UINT32_MAX;
}

/* Runs to the next start of VBlank. */
static void run_frame(void) {
	uint32_t frame = gba->video.frameCounter;
	begin_frame();
	while ((uint32_t) gba->video.frameCounter == frame) {
		while (gba->cpu->cycles < gba->cpu->nextEvent) run_instruction();
		run_events();
	}
}
