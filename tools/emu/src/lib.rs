//! Headless mGBA with strict hardware checks.
