/* Follows calls, returns and interrupts by watching the program counter, so that backtraces and
 * profiles need neither frame pointers nor unwind tables. */

/* An instruction, reached through the calls that `caller` stands for. Site 0 is the root, from
 * which both the reset and each interrupt start. */
typedef uint32_t Site;

enum { BUCKET_BITS = 18, MAX_DEPTH = 8192, MAX_BACKTRACE = 64 };

static struct SiteRecord {
	Site caller, next_in_bucket;
	uint32_t address;
	uint64_t cycles, runs;
}* sites;
static uint32_t site_count, site_capacity;
static Site buckets[1 << BUCKET_BITS];

static struct Call {
	Site site; /* 0 for an interrupt */
	uint32_t return_address, sp;
} calls[MAX_DEPTH];
static int depth;

/* The instruction being run, or else the last one. */
static uint32_t current_address;

static void forget_calls(void) {
	memset(buckets, 0, sizeof buckets);
	site_count = 1;
	depth = 0;
}

static Site current_site(void) {
	Site caller = depth ? calls[depth - 1].site : 0;
	Site* bucket = &buckets[(current_address + caller * 40503u) * 2654435761u >> (32 - BUCKET_BITS)];
	for (Site site = *bucket; site; site = sites[site].next_in_bucket) {
		if (sites[site].address == current_address && sites[site].caller == caller) return site;
	}
	if (site_count >= site_capacity) {
		site_capacity = 2 * site_count;
		sites = resize(sites, site_capacity * sizeof *sites);
	}
	sites[site_count] = (struct SiteRecord) { caller, *bucket, current_address, 0, 0 };
	return *bucket = site_count++;
}

/* Adds a count and that many addresses to the reply, innermost first. */
static void put_backtrace(Site site) {
	uint32_t addresses[MAX_BACKTRACE], count = 0;
	for (; site && count < MAX_BACKTRACE; site = sites[site].caller) addresses[count++] = sites[site].address;
	put_word(count);
	put(addresses, count * sizeof *addresses);
}

static uint32_t instruction_size(void) {
	return gba->cpu->executionMode == MODE_THUMB ? 2 : 4;
}

static uint32_t next_address(void) {
	return gba->cpu->gprs[ARM_PC] - instruction_size();
}

static bool on_main_stack(void) {
	return gba->cpu->privilegeMode == MODE_SYSTEM || gba->cpu->privilegeMode == MODE_USER;
}

static uint32_t main_sp(void) {
	return on_main_stack() ? gba->cpu->gprs[ARM_SP] : gba->cpu->bankedRegisters[BANK_NONE][0];
}

static void enter(Site site, uint32_t return_address) {
	if (depth < MAX_DEPTH) calls[depth++] = (struct Call) { site, return_address, main_sp() };
}

/* The current instruction went somewhere other than to `following`. */
static void follow_jump(uint32_t following) {
	uint32_t sp = main_sp(), target = next_address();
	if ((gba->cpu->gprs[ARM_LR] & ~1u) == following) {
		/* Long Thumb functions use `bl` as a jump, which never returns. A real callee would have
		 * moved the stack before making a call of its own. */
		while (depth && calls[depth - 1].site && calls[depth - 1].sp <= sp) depth--;
		enter(current_site(), following);
		return;
	}
	for (int at = depth - 1; at >= 0 && calls[at].sp <= sp; at--) {
		if (calls[at].return_address == target) {
			depth = at;
			return;
		}
		if (!calls[at].site) return;
	}
}
