//! `include_sound!` and `include_music!`.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;

use proc_macro2::TokenStream;
use quote::quote;
use syn::Result;
use vblank_assets::audio::{
    DEFAULT_RATE, Music, MusicOptions, Piece, Recorded, Sound, SoundOptions, Timing,
};

use super::Include;

fn rate(include: &mut Include) -> Result<u32> {
    Ok(include.options.number("rate", "31536")?.unwrap_or(DEFAULT_RATE))
}

pub fn sound(include: &mut Include) -> Result<TokenStream> {
    let mut options = SoundOptions::default();
    options.rate = rate(include)?;
    options.keep_rate = include.options.flag("keep_rate")?;
    options.mono = include.options.flag("mono")?;
    let Sound { sides, hertz, loop_points } =
        include.convert(|files, path| Sound::load_with(files, path, &options))?;
    let new = if sides.len() == 1 { quote!(mono) } else { quote!(stereo) };
    let sides = sides.iter().map(|side| word_aligned(include, side));
    let repeat = loop_points.map(|Range { start, end }| quote!(.loop_points(#start..#end)));
    Ok(quote!(::vblank::audio::Sound::#new(#(#sides,)* #hertz) #repeat))
}

/// A `&'static [u8]` that the mixer can read a word at a time.
fn word_aligned(include: &mut Include, bytes: &[u8]) -> TokenStream {
    let len = bytes.len();
    let bytes = include.slice(quote!(u8), 1, bytes);
    quote!({
        #[repr(C, align(4))]
        struct Aligned([u8; #len]);
        const ALIGNED: &Aligned = &Aligned(*#bytes.first_chunk().unwrap());
        &ALIGNED.0
    })
}

pub fn music(include: &mut Include) -> Result<TokenStream> {
    let mut options = MusicOptions::default();
    options.rate = rate(include)?;
    options.keep_level = include.options.flag("keep_level")?;
    options.gain = include.options.number("gain", "0.8")?.unwrap_or(options.gain);
    options.order = include.options.number("order", "4")?;
    options.voices = include.options.number("voices", "12")?;
    options.seekable = include.options.flag("seekable")?;
    options.mono = include.options.flag("mono")?;
    options.loop_start = include.options.number("loop_start", "4.8")?;
    options.loop_end = include.options.number("loop_end", "62.4")?;
    Ok(match include.convert(|files, path| Piece::load(files, path, &options))? {
        Piece::Tracked(music, timing) => tracked(include, &music, &timing),
        Piece::Recorded(recording) => recorded(include, &recording),
    })
}

/// What tells one piece from another.
fn id(contents: impl Hash) -> u32 {
    let mut hasher = DefaultHasher::new();
    contents.hash(&mut hasher);
    hasher.finish() as u32
}

fn tracked(include: &mut Include, music: &Music, timing: &Timing) -> TokenStream {
    let playback = quote!(::vblank::audio::__playback);
    let Music { ops, tracks, samples, ticks, gain } = music;
    let Timing { length, repeat: Range { start, end }, cues, bookmark_starts, .. } = timing;
    let id = id((ops, gain, cues, samples.iter().map(|sample| &sample.data).collect::<Vec<_>>()));
    let ops = include.slice(quote!(u8), 1, ops);
    let bookmarks = match &timing.bookmarks[..] {
        [] => quote!(&[]),
        bytes => include.slice(quote!(u8), 1, bytes),
    };
    let samples = samples.iter().map(|sample| {
        let data = include.slice(quote!(u8), 1, &sample.data);
        let loop_len = sample.loop_len;
        quote!(#playback::Sample { data: #data, loop_len: #loop_len })
    });
    let times = cues.iter().map(|cue| cue.time);
    let values = cues.iter().map(|cue| cue.value);
    quote!(::vblank::audio::Music::__tracked(
        &#playback::Song {
            ops: #ops,
            tracks: &[#(#tracks),*],
            samples: &[#(#samples),*],
            ticks: #ticks,
            gain: #gain,
        },
        &#playback::timeline::Timeline {
            length: #length,
            repeat: #start..#end,
            cues: &[#(#playback::timeline::Cue { time: #times, value: #values }),*],
            bookmark_starts: &[#(#bookmark_starts),*],
            bookmarks: #bookmarks,
        },
        #id,
    ))
}

fn recorded(include: &mut Include, recorded: &Recorded) -> TokenStream {
    let Recorded { sides, hertz, whole, repeat, .. } = recorded;
    let id = id((sides, repeat));
    let sides = sides.iter().map(|side| include.slice(quote!(u8), 1, side));
    let [whole, repeat] = [whole, repeat].map(|Range { start, end }| quote!(#start..#end));
    quote!(::vblank::audio::Music::__recorded(
        &::vblank::audio::__playback::recorded::Recorded {
            sides: &[#(#sides),*],
            hertz: #hertz,
            whole: #whole,
            repeat: #repeat,
        },
        #id,
    ))
}
