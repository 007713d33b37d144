//! Raster effects.
