//! Counts the reader's inner steps, so that tests can bound its work without timing it.

#[cfg(test)]
thread_local! {
    pub static STEPS: std::cell::Cell<u64> = const { std::cell::Cell::new(0) };
}

/// Notes steps that each take about as long as looking at one pixel. Outside tests, this does nothing.
#[inline]
pub fn count(_steps: usize) {
    #[cfg(test)]
    STEPS.set(STEPS.get() + _steps as u64);
}

#[cfg(test)]
mod tests {
    use super::STEPS;
    use crate::{Hints, Picture, VisionError};

    /// The steps that it takes to refuse a picture, for each of its pixels.
    fn steps_per_pixel(width: u32, height: u32, pixel: impl FnMut(u32) -> [u8; 3]) -> u64 {
        let picture = Picture::from_rgb(width, height, (0..width * height).flat_map(pixel).collect()).unwrap();
        STEPS.set(0);
        assert_eq!(picture.read(&Hints::default()), Err(VisionError::NoBoard), "{width}x{height}");
        STEPS.get() / u64::from(width * height)
    }

    #[test]
    fn refusing_takes_work_in_proportion_to_the_pixels() {
        let random = &mut fastrand::Rng::with_seed(1);
        for (width, height) in [(12, 29_000), (29_000, 12), (120, 2900), (2900, 120), (600, 600)] {
            let steps = [
                steps_per_pixel(width, height, |_| [255; 3]),
                steps_per_pixel(width, height, |_| [(); 3].map(|()| random.u8(..))),
                steps_per_pixel(width, height, |index| {
                    [[0; 3], [255; 3]][(index % width / 4 + index / width / 4) as usize % 2]
                }),
            ];
            println!("{width}x{height}: {steps:?}");
            assert!(steps.iter().all(|&steps| steps < 400), "{width}x{height}: {steps:?}");
        }
    }
}
