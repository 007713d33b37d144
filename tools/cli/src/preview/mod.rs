//! `vblank preview`: converts a file as its macro would, and shows the result and its cost.

mod art;
mod audio;
mod font;
mod room;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use vblank_assets::{Files, kind};

/// Converts an image, map, font or sound, and shows what the console will make of it
#[derive(clap::Args)]
pub struct Args {
    /// The file to convert
    file: PathBuf,
    /// Where to write the result; without it, only the figures are printed
    #[arg(short, long)]
    output: Option<PathBuf>,
    #[command(flatten)]
    art: art::Args,
    #[command(flatten)]
    room: room::Args,
    #[command(flatten)]
    font: font::Args,
    #[command(flatten)]
    audio: audio::Args,
}

/// A converted file.
struct Preview {
    /// The contents of the output file.
    bytes: Vec<u8>,
    /// What it needs, as labels and figures.
    report: Vec<(&'static str, String)>,
}

fn convert(files: &mut Files, args: &Args) -> Result<Preview> {
    let extension = args.file.extension().unwrap_or_default().to_ascii_lowercase();
    Ok(match extension.to_str().unwrap_or_default() {
        "ttf" | "otf" => font::preview(files, &args.file, &args.font, &args.art)?,
        "wav" if !args.audio.music => audio::sound(files, &args.file, &args.audio)?,
        "ogg" | "oga" if args.audio.sound => audio::sound(files, &args.file, &args.audio)?,
        "wav" | "ogg" | "oga" | "mod" | "xm" | "s3m" | "it" => {
            audio::music(files, &args.file, &args.audio)?
        }
        "tmx" | "tmj" | "json" | "xml" | "world" => room::preview(files, args)?,
        _ => art::preview(files, &args.file, &args.art, &args.font)?,
    })
}

pub fn run(args: Args) -> Result<ExitCode> {
    let files = &mut Files::default();
    let wrong_kind = |error| kind::mismatch(&args.file, None).map_or(error, Into::into);
    let preview = convert(files, &args).map_err(wrong_kind)?;
    for warning in files.warnings() {
        eprintln!("warning: {warning}");
    }
    if let Some(output) = &args.output {
        crate::files::protect(files.dependencies());
        crate::files::write(output, &preview.bytes)?;
    }
    for (label, figure) in preview.report {
        println!("{label:<11}{figure}");
    }
    Ok(ExitCode::SUCCESS)
}
