//! Tries the readers on a picture, and picks the reading.

use floodq_common::Lattice;

use crate::candidate::Candidate;
use crate::error::VisionError;
use crate::hints::{BadHint, Crop, Hints};
use crate::picture::Picture;
use crate::reading::Reading;
use crate::view::{Transform, View};
use crate::{squares, triangles};

impl Picture {
    /// Finds the board in the picture and reads it.
    pub fn read(&self, hints: &Hints) -> Result<Reading, VisionError> {
        hints.check()?;
        let found = match hints.corners {
            Some(corners) => {
                let view = View::between(self, corners).ok_or(BadHint::Corners)?;
                let area = view.picture.clip(None)?;
                upright(&view.picture, area, &Hints { crop: Some(area), ..*hints })
                    .map(|candidate| (candidate, view.to_original))
            }
            None => upright(self, self.clip(hints.crop)?, hints).map(|candidate| (candidate, Transform::identity())),
        };
        let (candidate, to_picture) = found.ok_or(VisionError::NoBoard)?;
        Ok(Reading::new(candidate, to_picture, hints))
    }
}

fn upright(picture: &Picture, area: Crop, hints: &Hints) -> Option<Candidate> {
    let allows = |lattice: Lattice| hints.lattice.is_none_or(|given| given == lattice);
    match allows(Lattice::Triangles).then(|| triangles::find(picture, area, hints)).flatten() {
        Some(triangles) if triangles.doubt_count() == 0 => Some(triangles),
        triangles => {
            let squares = allows(Lattice::Squares).then(|| squares::find(picture, area, hints)).flatten();
            triangles.into_iter().chain(squares).min_by_key(Candidate::doubt_count)
        }
    }
}
