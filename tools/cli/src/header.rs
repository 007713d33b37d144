//! The cartridge header that `[package.metadata.vblank]` describes.

use std::path::Path;

use anyhow::{Context, Result, bail};
use serde_json::Value;
use vblank_rom::Header;

use crate::{cargo, files};

/// The header of the program `name`, in the package of `manifest`.
pub fn of_program(manifest: &Path, name: &str) -> Result<Header> {
    let contents: Value = toml_edit::de::from_slice(&files::read(manifest)?)
        .with_context(|| format!("cannot read {}", manifest.display()))?;
    from_settings(&contents["package"]["metadata"]["vblank"], name)
        .with_context(|| format!("[package.metadata.vblank] of {}", manifest.display()))
}

/// The header of an ELF file: the current package's, if there is one.
pub fn of_elf(elf: &Path) -> Result<Header> {
    let name = elf.file_stem().unwrap_or_default().to_string_lossy();
    match cargo::current_manifest() {
        Some(manifest) => of_program(&manifest, &name),
        None => Ok(Header::named(&name)),
    }
}

fn from_settings(settings: &Value, name: &str) -> Result<Header> {
    let mut header = Header::named(name);
    apply(settings, &mut header)?;
    apply(&settings["roms"][name], &mut header)?;
    Ok(header)
}

fn apply(table: &Value, header: &mut Header) -> Result<()> {
    if table.is_null() {
        return Ok(());
    }
    for (key, value) in table.as_object().with_context(|| format!("{table} must be a table"))? {
        let text = || value.as_str().with_context(|| format!("{key} must be text in quotes"));
        match key.as_str() {
            "title" => header.set_title(text()?)?,
            "game-code" => header.set_game_code(text()?)?,
            "maker-code" => header.set_maker_code(text()?)?,
            "version" => {
                let version = value.as_u64().and_then(|number| number.try_into().ok());
                header.set_version(version.context("version must be a number from 0 to 255")?);
            }
            "roms" if value.is_object() => {}
            _ => bail!(
                "unknown setting `{key}`; there are title, game-code, maker-code, version \
                 and a table roms.NAME of them"
            ),
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_rom_overrides_its_package() {
        let settings = json!({"title": "Cave", "version": 3, "roms": {"demo": {"title": "Try"}}});
        for (name, title) in [("game", "Cave"), ("demo", "Try")] {
            let mut expected = Header::named(title);
            expected.set_version(3);
            assert_eq!(from_settings(&settings, name).unwrap(), expected);
        }
        assert_eq!(from_settings(&Value::Null, "game").unwrap(), Header::named("game"));
    }

    #[test]
    fn a_wrong_setting_is_named() {
        for (settings, message) in [
            (json!({"title": "A title too long"}), "title \"A title too long\" must be at most 12"),
            (json!({"maker-code": 1}), "maker-code must be text"),
            (json!({"version": 256}), "version must be a number from 0 to 255"),
            (json!({"game_code": "ABCD"}), "unknown setting `game_code`"),
            (json!({"roms": {"game": "Cave"}}), "\"Cave\" must be a table"),
        ] {
            let error = from_settings(&settings, "game").unwrap_err().to_string();
            assert!(error.starts_with(message), "{error}");
        }
    }
}
