//! `include_sound!` and `include_music!`.

use proc_macro2::TokenStream;
use quote::quote;
use syn::Result;
use vblank_assets::audio::{DEFAULT_RATE, Music, Sound};

use super::Include;

fn rate(include: &mut Include) -> Result<u32> {
    Ok(include.options.number("rate", "31536")?.unwrap_or(DEFAULT_RATE))
}

pub fn sound(include: &mut Include) -> Result<TokenStream> {
    let (rate, mono) = (rate(include)?, include.options.flag("mono")?);
    let Sound { sides, hertz, loop_points } =
        include.convert(|files, path| Sound::load(files, path, rate, mono))?;
    let new = if sides.len() == 1 { quote!(mono) } else { quote!(stereo) };
    let sides = sides.iter().map(|side| include.slice(quote!(u8), 1, side));
    let repeat =
        loop_points.map(|std::ops::Range { start, end }| quote!(.loop_points(#start..#end)));
    Ok(quote!(::vblank::audio::Sound::#new(#(#sides,)* #hertz) #repeat))
}

pub fn music(include: &mut Include) -> Result<TokenStream> {
    let rate = rate(include)?;
    let Music { ops, tracks, samples, ticks, gain } =
        include.convert(|files, path| Music::load(files, path, rate))?;
    let playback = quote!(::vblank::audio::__playback);
    let ops = include.slice(quote!(u8), 1, &ops);
    let samples = samples.iter().map(|sample| {
        let (data, loop_len) = (include.slice(quote!(u8), 1, &sample.data), sample.loop_len);
        quote!(#playback::Sample { data: #data, loop_len: #loop_len })
    });
    Ok(quote!(::vblank::audio::Music::__new(&#playback::Song {
        ops: #ops,
        tracks: &[#(#tracks),*],
        samples: &[#(#samples),*],
        ticks: #ticks,
        gain: #gain,
    })))
}
