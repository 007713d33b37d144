/* The console's sound at a fixed rate. mGBA 0.11 hands it over differently from 0.10. */

enum { SAMPLE_RATE = 32768, MOST_SAMPLES = 4096 };

#ifdef MGBA_0_11

static struct mAudioBuffer resampled;
static struct mAudioResampler resampler;

static void start_audio(struct mCore* core) {
	if (resampled.channels) {
		mAudioResamplerDeinit(&resampler);
		mAudioBufferDeinit(&resampled);
	}
	/* A game can have the core make eight times as many samples as usual. */
	core->setAudioBufferSize(core, 2 * MOST_SAMPLES);
	mAudioBufferInit(&resampled, MOST_SAMPLES, 2);
	mAudioResamplerInit(&resampler, mINTERPOLATOR_SINC);
	mAudioResamplerSetDestination(&resampler, &resampled, SAMPLE_RATE);
}

static size_t read_audio(struct mCore* core, int16_t samples[MOST_SAMPLES][2]) {
	mAudioResamplerSetSource(&resampler, core->getAudioBuffer(core), core->audioSampleRate(core), true);
	mAudioResamplerProcess(&resampler);
	return mAudioBufferRead(&resampled, samples[0], MOST_SAMPLES);
}

#else

static void start_audio(struct mCore* core) {
	for (int side = 0; side < 2; side++) {
		blip_set_rates(core->getAudioChannel(core, side), core->frequency(core), SAMPLE_RATE);
	}
}

static size_t read_audio(struct mCore* core, int16_t samples[MOST_SAMPLES][2]) {
	int count = MOST_SAMPLES;
	for (int side = 0; side < 2; side++) {
		count = blip_read_samples(core->getAudioChannel(core, side), &samples[0][side], count, true);
	}
	return count;
}

#endif

/* Adds the sound since the last call to the reply. */
static void put_audio(struct mCore* core) {
	int16_t samples[MOST_SAMPLES][2];
	put(samples, read_audio(core, samples) * sizeof *samples);
}
