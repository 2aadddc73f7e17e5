//! Means and shares, with their 95% confidence intervals.

/// The normal distribution's two-sided 95% point.
const Z: f64 = 1.959_964;

/// The values of one measure, as far as their mean and its interval need them.
#[derive(Clone, Copy, Default)]
pub struct Sample {
    pub count: u64,
    pub sum: f64,
    sum_of_squares: f64,
}

impl Sample {
    pub fn add(&mut self, value: f64) {
        self.count += 1;
        self.sum += value;
        self.sum_of_squares += value * value;
    }

    pub fn mean(self) -> Option<f64> {
        (self.count > 0).then(|| self.sum / self.count as f64)
    }

    /// Half the width of the mean's interval, by Student's t. One value has none.
    pub fn margin(self) -> Option<f64> {
        let (count, freedom) = (self.count as f64, self.count.checked_sub(1).filter(|&freedom| freedom > 0)?);
        let variance = (self.sum_of_squares - self.sum * self.sum / count).max(0.0) / freedom as f64;
        Some(student_t(freedom) * (variance / count).sqrt())
    }

    /// Wilson's interval, for values that are all 0 or 1. Unlike a margin, it is not empty at 0% and 100%.
    pub fn share_interval(self) -> Option<[f64; 2]> {
        let (share, count) = (self.mean()?, self.count as f64);
        let center = share + Z * Z / (2.0 * count);
        let margin = Z * (share * (1.0 - share) / count + Z * Z / (4.0 * count * count)).sqrt();
        Some([center - margin, center + margin].map(|end| (end / (1.0 + Z * Z / count)).clamp(0.0, 1.0)))
    }
}

/// The two-sided 95% point of Student's t: exact for few values, and then Fisher's expansion, which is within 0.1%.
fn student_t(freedom: u64) -> f64 {
    const EXACT: [f64; 7] = [12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365];
    let n = freedom as f64;
    let expansion = Z + (Z.powi(3) + Z) / (4.0 * n) + (5.0 * Z.powi(5) + 16.0 * Z.powi(3) + 3.0 * Z) / (96.0 * n * n);
    usize::try_from(freedom - 1).ok().and_then(|place| EXACT.get(place).copied()).unwrap_or(expansion)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sample(values: impl IntoIterator<Item = u8>) -> Sample {
        let mut sample = Sample::default();
        for value in values {
            sample.add(value.into());
        }
        sample
    }

    #[test]
    fn intervals_agree_with_the_tables() {
        let near = |value: f64, known: f64| assert!((value / known - 1.0).abs() < 0.003, "{value} is not {known}");
        near(sample([4, 8, 30]).margin().unwrap(), 34.78);
        near(sample(1..=10).margin().unwrap(), 2.166);
        let [low, high] = sample([1; 10]).share_interval().unwrap();
        near(low, 0.7225);
        near(high, 1.0);
        assert_eq!(sample([5]).margin(), None);
    }
}
