/* The clock and the motor on the cartridge port. The clock is mGBA's own model of the chip. */

#include <mgba/internal/gba/cart/gpio.h>

enum { MOTOR_PIN = 8, LOST_POWER = 0x80 };

/* The Unix time at the start of frame 0. The runner's time zone is UTC. */
static int64_t time_at_boot;

static int64_t seconds_since_boot(void) {
	return (int64_t) gba->video.frameCounter * VIDEO_TOTAL_LENGTH / GBA_ARM7TDMI_FREQUENCY;
}

static time_t read_clock(struct mRTCSource* source) {
	(void) source;
	return time_at_boot + seconds_since_boot();
}

/* A cartridge without the port ignores writes to it, of which mGBA would complain. So every
 * cartridge here has the motor, which answers nothing. */
static void install_motor(void) {
	if (gba->memory.rom) GBAHardwareInitRumble(&gba->memory.hw);
}

static bool is_rumbling(void) {
	return gba->memory.hw.pinState & gba->memory.hw.direction & MOTOR_PIN;
}

static void set_clock(uint32_t unix_time, bool has_lost_power) {
	static struct mRTCSource source = { .unixTime = read_clock };
	time_at_boot = unix_time - seconds_since_boot();
	gba->rtcSource = &source;
	if (!(gba->memory.hw.devices & HW_RTC)) GBAHardwareInitRTC(&gba->memory.hw);
	if (has_lost_power) gba->memory.hw.rtc.control |= LOST_POWER;
}
