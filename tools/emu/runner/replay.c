/* Holds the keys of a recorded play, poll by poll. src/replay.rs explains it. */

static struct {
	struct mCore* core;
	uint16_t* polls; /* the last is held from then on */
	size_t count, next;
} replay;

/* A replay's keys take the place of any others. */
static void hold_keys(struct mCore* core, uint32_t keys) {
	core->setKeys(core, replay.count ? replay.polls[replay.next] : keys);
}

static void start_replay(struct mCore* core, const void* polls, uint32_t bytes) {
	replay.core = core;
	replay.polls = memcpy(resize(replay.polls, bytes), polls, bytes);
	replay.count = bytes / sizeof *replay.polls;
	replay.next = 0;
}

/* If the game's line says that it has polled, this holds the next keys and returns true. */
static bool take_cue(const char* format, va_list arguments) {
	if (!replay.count) return false;
	char line[16];
	va_list copy;
	va_copy(copy, arguments);
	int length = vsnprintf(line, sizeof line, format, copy);
	va_end(copy);
	if (length != sizeof "#key=@@" - 1 || strncmp(line, "#key=", 5)) return false;
	if (replay.next + 1 < replay.count) replay.next++;
	hold_keys(replay.core, 0);
	return true;
}
