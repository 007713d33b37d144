//! The header that `[package.metadata.vblank]` describes.

use serde_json::Value;

use crate::Header;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

impl Header {
    /// The header of the program `name`, from that table as `cargo metadata` gives it, or null.
    #[doc(hidden)]
    pub fn from_settings(settings: &Value, name: &str) -> Result<Self> {
        let mut header = Self::named(name);
        header.apply(settings)?;
        header.apply(&settings["roms"][name])?;
        Ok(header)
    }

    fn apply(&mut self, table: &Value) -> Result<()> {
        if table.is_null() {
            return Ok(());
        }
        for (key, value) in table.as_object().ok_or_else(|| format!("{table} must be a table"))? {
            let text = || value.as_str().ok_or_else(|| format!("{key} must be text in quotes"));
            match key.as_str() {
                "title" => self.set_title(text()?)?,
                "game-code" => self.set_game_code(text()?)?,
                "maker-code" => self.set_maker_code(text()?)?,
                "version" => {
                    let version = value.as_u64().and_then(|number| number.try_into().ok());
                    self.set_version(version.ok_or("version must be a number from 0 to 255")?);
                }
                "roms" if value.is_object() => {}
                _ => {
                    let known =
                        "title, game-code, maker-code, version and a table roms.NAME of them";
                    return Err(format!("unknown setting `{key}`; there are {known}").into());
                }
            }
        }
        Ok(())
    }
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
            assert_eq!(Header::from_settings(&settings, name).unwrap(), expected);
        }
        assert_eq!(Header::from_settings(&Value::Null, "game").unwrap(), Header::named("game"));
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
            let error = Header::from_settings(&settings, "game").unwrap_err().to_string();
            assert!(error.starts_with(message), "{error}");
        }
    }
}
