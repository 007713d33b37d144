/* The headless runner: libmgba behind a pipe. src/runner/build.rs joins the files of this folder
 * into one program. */

#include <mgba/flags.h>

/* mGBA 0.11 is built with this whenever it has files, and its flags.h leaves it out. It moves the
 * fields of `struct mCore`. */
#if defined(ENABLE_VFS) && !defined(ENABLE_DIRECTORIES)
#define ENABLE_DIRECTORIES
#endif

#include <mgba-util/math.h>
#include <mgba-util/vfs.h>
#include <mgba/core/core.h>
#include <mgba/core/log.h>
#include <mgba/gba/core.h>
#include <mgba/internal/arm/arm.h>
#include <mgba/internal/gba/gba.h>
#include <mgba/internal/gba/io.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#if __has_include(<mgba-util/audio-resampler.h>)
#define MGBA_0_11
#include <mgba-util/audio-buffer.h>
#include <mgba-util/audio-resampler.h>
#else
#include <mgba/core/blip_buf.h>
typedef color_t mColor;
#endif

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#endif

/* A message in either direction is a tag, a length in bytes, and a body, in 32-bit words unless it
 * is text or memory. Every request is answered by DONE, after any LOG and FAULT that it causes.
 * src/runner/mod.rs has the same numbers. */
enum Request { BOOT, FRAME, PICTURE, READ, WRITE, SAVE, PROFILE, CARTRIDGE_INTERRUPT, SET_CLOCK, MOTOR, STRETCH, REPLAY };
enum Reply { DONE, LOG, FAULT };

static struct GBA* gba;

static void* resize(void* block, size_t bytes) {
	block = realloc(block, bytes + 1);
	if (!block) {
		fputs("vblank's runner is out of memory\n", stderr);
		exit(1);
	}
	return block;
}

/* The body of the reply being built. */
static struct {
	char* bytes;
	size_t length, capacity;
} reply;

static void put(const void* bytes, size_t length) {
	if (!length) return;
	if (reply.length + length > reply.capacity) {
		reply.capacity = 2 * (reply.length + length);
		reply.bytes = resize(reply.bytes, reply.capacity);
	}
	memcpy(reply.bytes + reply.length, bytes, length);
	reply.length += length;
}

static void put_word(uint32_t word) {
	put(&word, sizeof word);
}

static void put_text(const char* format, va_list arguments) {
	char text[512];
	vsnprintf(text, sizeof text, format, arguments);
	put(text, strlen(text));
}

static void send_reply(enum Reply tag) {
	uint32_t head[] = { tag, reply.length };
	fwrite(head, sizeof head, 1, stdout);
	if (reply.length) fwrite(reply.bytes, 1, reply.length, stdout);
	reply.length = 0;
}

static uint32_t now(void) {
	return mTimingCurrentTime(&gba->timing);
}
