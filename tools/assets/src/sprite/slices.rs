//! Aseprite's slices as the hitboxes and pivots of each picture.

use super::Size;
use crate::art::Frame;

/// A named pixel that may move from picture to picture.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Pivot {
    /// Its slice's name.
    pub name: String,
    /// Its x and y from the corner of each picture, up to the last that has it.
    pub points: Vec<Option<[i32; 2]>>,
}

/// A slice, measured from its picture's corner.
pub struct Slice {
    pub name: String,
    pub area: [i32; 4],
    pivot: Option<[i32; 2]>,
}

/// The slices whose corners lie in the picture at `corner`, or outside the frame and nearest to it.
pub fn within(frame: &Frame, pivots: &[Option<[i32; 2]>], corner: Size, size: Size) -> Vec<Slice> {
    let start = |at: i32, side: usize, end: usize| (at.max(0) as usize).min(end - 1) / side * side;
    let mut slices = Vec::new();
    for (&(ref name, [x, y, width, height]), pivot) in frame.hitboxes.iter().zip(pivots) {
        if (start(x, size.0, frame.image.width), start(y, size.1, frame.image.height)) == corner {
            let x = x - corner.0 as i32;
            let y = y - corner.1 as i32;
            let pivot = pivot.map(|[left, top]| [x.saturating_add(left), y.saturating_add(top)]);
            slices.push(Slice { name: name.clone(), area: [x, y, width, height], pivot });
        }
    }
    slices
}

/// Records the pivots of `slices` as those of `picture`, which comes after all that are recorded.
pub fn add_pivots(pivots: &mut Vec<Pivot>, picture: usize, slices: &[Slice]) {
    for slice in slices.iter().filter(|slice| slice.pivot.is_some()) {
        let known = pivots.iter().position(|pivot| pivot.name == slice.name);
        let at = known.unwrap_or_else(|| {
            pivots.push(Pivot { name: slice.name.clone(), points: Vec::new() });
            pivots.len() - 1
        });
        let points = &mut pivots[at].points;
        // Of two slices with one name, the first counts.
        if points.len() <= picture {
            points.resize(picture, None);
            points.push(slice.pivot);
        }
    }
}
