/* Entries of OAM that change in mid-frame.
 *
 * mGBA draws a line from OAM as it is at that line's HBlank. A console prepares a line's sprites
 * during the line before, so what changes between two lines here reaches the screen a line later
 * there. The two agree only if neither the old sprite nor the new one is on the next line. */

static bool is_on_line(const struct GBAObj* sprite, int line) {
	const int* size = GBAVideoObjSizes[GBAObjAttributesAGetShape(sprite->a) * 4 + GBAObjAttributesBGetSize(sprite->b)];
	int doubled = GBAObjAttributesAGetDoubleSize(sprite->a); /* or hidden, if not affine */
	if (doubled && !GBAObjAttributesAIsTransformed(sprite->a)) return false;
	return ((line - GBAObjAttributesAGetY(sprite->a)) & 255) < size[1] << doubled;
}

/* A matrix has a term in each of four entries. */
static bool matrix_differs(const struct GBAObj* before, const struct GBAObj* now, int matrix) {
	for (int index = 4 * matrix; index < 4 * matrix + 4; index++) {
		if (before[index].d != now[index].d) return true;
	}
	return false;
}

static void check_rewrites(int line) {
	static struct GBAObj before[128];
	static bool were_shown;
	const struct GBAObj* now = gba->video.oam.obj;
	uint16_t control = gba->memory.io[0];
	bool are_shown = GBARegisterDISPCNTIsObjEnable(control) && !GBARegisterDISPCNTIsForcedBlank(control);
	bool has_changed = memcmp(before, now, sizeof before);
	for (int index = 0; index < 128 && has_changed && line && were_shown && are_shown; index++) {
		const struct GBAObj *old = &before[index], *new = &now[index];
		int matrix = GBAObjAttributesBGetMatIndex(new->b);
		if (old->a == new->a && old->b == new->b && old->c == new->c) {
			if (GBAObjAttributesAIsTransformed(new->a) && is_on_line(new, line) && matrix_differs(before, now, matrix)) {
				report(SPRITE_REWRITE, oam_writer, "matrix %d changed after line %d, while OAM entry %d is still using it",
				       matrix, line - 1, index);
			}
		} else if (is_on_line(old, line)) {
			report(SPRITE_REWRITE, oam_writer, "OAM entry %d was rewritten after line %d, while its sprite is still in use",
			       index, line - 1);
		} else if (is_on_line(new, line)) {
			report(SPRITE_REWRITE, oam_writer,
			       "OAM entry %d was written after line %d for line %d: too late for a console, which needs it a line sooner",
			       index, line - 1, line);
		}
	}
	if (has_changed) memcpy(before, now, sizeof before);
	were_shown = are_shown;
}
