//! Finds runs of evenly spaced straight edges. Each may be a board's rows or columns.

use super::thresholds::{
    EDGE, FAINT_LINE, FULL_EDGE, MAX_LINES, MAX_MISSING, MAX_SERIES, REFIT_GAIN, SAME_PITCH, SECOND_LINES,
    SHORTEST_EDGE, SMALLEST_PITCH, STANDS_OUT, STRONG_EDGE, STRONG_LINE,
};
use crate::work_image::{Axis, Span, WorkImage};
use crate::{stats, work};

/// The parts into which one pitch is cut, to see where lines gather in it.
const FOLD: usize = 40;

/// Evenly spaced lines.
#[derive(Clone, Copy, Debug)]
pub struct LineSeries {
    /// The first line and the last.
    pub span: Span,
    pub pitch: f32,
    score: f32,
}

impl LineSeries {
    /// Whether the pitches differ by less than `share`.
    pub fn has_pitch(&self, pitch: f32, share: f32) -> bool {
        (self.pitch - pitch).abs() < share * self.pitch
    }

    /// The number of spaces between the first line and the last.
    pub fn steps(&self) -> usize {
        ((self.span[1] - self.span[0]) / self.pitch).round() as usize
    }

    /// With the pitch at which all the lines in its span repeat best.
    ///
    /// Where lines come in pairs, a series can slip from the left of each pair to the right, and stretch as it does.
    fn refitted(self, lines: &[EdgeLine]) -> Self {
        let inside = lines.iter().filter(|line| (self.span[0] - 2.0..self.span[1] + 2.0).contains(&line.at));
        let power = |pitch: &f32| {
            let mut folded = [0.0; FOLD];
            for line in inside.clone() {
                let at = ((line.at - self.span[0]) / pitch + 1.0).fract() * FOLD as f32;
                folded[at as usize % FOLD] += line.weight.powi(2) * (1.0 - at.fract());
                folded[(at as usize + 1) % FOLD] += line.weight.powi(2) * at.fract();
            }
            (0..FOLD).map(|bin| (folded[bin] + folded[(bin + 1) % FOLD]).powi(2)).sum::<f32>()
        };
        let steps = self.steps() as f32;
        let pitches = (-16..=16).map(|drift| self.pitch * (1.0 + drift as f32 / FOLD as f32 / steps));
        let pitch =
            stats::best(pitches, power).filter(|best| steps >= 4.0 && power(best) > REFIT_GAIN * power(&self.pitch));
        pitch.map_or(self, |pitch| Self { span: [self.span[0], self.span[0] + steps * pitch], pitch, ..self })
    }

    /// A series over about the same span, with another pitch.
    pub fn with_pitch(self, pitch: f32) -> Self {
        let steps = ((self.span[1] - self.span[0]) / pitch).round().max(1.0);
        Self { span: [self.span[0], self.span[0] + steps * pitch], pitch, ..self }
    }

    fn repeats(&self, other: &Self) -> bool {
        let shared = self.span[1].min(other.span[1]) - self.span[0].max(other.span[0]);
        self.has_pitch(other.pitch, SAME_PITCH) && shared > 0.5 * (self.span[1] - self.span[0])
    }
}

/// A place where many straight edges line up.
#[derive(Clone, Copy)]
struct EdgeLine {
    at: f32,
    weight: f32,
}

/// The series along x and along y, best first.
pub fn find(image: &WorkImage) -> [Vec<LineSeries>; 2] {
    let profiles = profiles(image);
    Axis::BOTH.map(|axis| all_series(&lines(&profiles[axis as usize]), image.length(axis)))
}

/// The places of the strong lines along x and along y, in order.
pub fn places(image: &WorkImage) -> [Vec<f32>; 2] {
    profiles(image)
        .map(|profile| lines(&profile).iter().filter(|line| line.weight > STRONG_LINE).map(|line| line.at).collect())
}

/// For each boundary between columns of pixels, and between rows, how much straight edge lies on it.
fn profiles(image: &WorkImage) -> [Vec<f32>; 2] {
    work::count(2 * image.pixels.len());
    let step = |a: &[u8; 3], b: &[u8; 3]| a[0].abs_diff(b[0]).max(a[1].abs_diff(b[1])).max(a[2].abs_diff(b[2]));
    let (mut by_x, mut by_y) = (vec![0.0; image.width + 1], vec![0.0; image.height + 1]);
    let mut runs = vec![Run::default(); image.width];
    let mut above = &image.pixels[..0];
    for (row, total) in image.pixels.chunks_exact(image.width.max(1)).zip(&mut by_y) {
        for ((pair, run), total) in row.windows(2).zip(&mut runs).zip(&mut by_x[1..]) {
            run.extend(step(&pair[0], &pair[1]), total);
        }
        let mut run = Run::default();
        above.iter().zip(row).for_each(|(upper, lower)| run.extend(step(upper, lower), total));
        run.extend(0, total);
        above = row;
    }
    runs.iter_mut().zip(&mut by_x[1..]).for_each(|(run, total)| run.extend(0, total));
    [by_x, by_y]
}

/// An unbroken straight edge.
#[derive(Clone, Copy, Default)]
struct Run {
    length: u32,
    strength: u32,
}

impl Run {
    /// Takes the step across the next pixel. If that is no edge, the run ends and is added to `total`.
    fn extend(&mut self, step: u8, total: &mut f32) {
        if step >= EDGE {
            *self = Self { length: self.length + 1, strength: self.strength + u32::from(step.min(STRONG_EDGE)).pow(2) };
        } else if self.length > 0 {
            if self.length >= SHORTEST_EDGE {
                *total += self.strength as f32 * FULL_EDGE.min(self.length) as f32;
            }
            *self = Self::default();
        }
    }
}

/// The peaks of a profile, in order. The picture's own edges count, since a board may end there.
fn lines(profile: &[f32]) -> Vec<EdgeLine> {
    let smooth = |at: usize| profile[at.saturating_sub(1)] + 2.0 * profile[at] + profile.get(at + 1).unwrap_or(&0.0);
    let mut lines = Vec::new();
    for at in 1..profile.len() - 1 {
        let (before, here, after) = (smooth(at - 1), smooth(at), smooth(at + 1));
        if here > before && here >= after {
            // Only what stands out from the busy ground beside it counts.
            let ground = (at.saturating_sub(4)..profile.len().min(at + 5)).map(smooth).fold(here, f32::min);
            let offset = 0.5 * (after - before) / (2.0 * here - before - after);
            lines.extend(
                (here > STANDS_OUT * ground)
                    .then(|| EdgeLine { at: at as f32 + offset, weight: (here - ground).sqrt() }),
            );
        }
    }
    lines.sort_by(|one, other| other.weight.total_cmp(&one.weight));
    let strong = stats::median(lines.iter().take(7).map(|line| line.weight));
    lines.truncate(MAX_LINES);
    lines.retain(|line| line.weight > FAINT_LINE * strong);
    lines.iter_mut().for_each(|line| line.weight = (line.weight / strong).min(1.0));
    lines.extend([0, profile.len() - 1].map(|at| EdgeLine { at: at as f32, weight: 0.5 }));
    lines.sort_by(|one, other| one.at.total_cmp(&other.at));
    lines
}

fn all_series(lines: &[EdgeLine], length: f32) -> Vec<LineSeries> {
    let density = lines.iter().map(|line| line.weight).sum::<f32>() / length;
    let mut all = Vec::new();
    for (index, &first) in lines.iter().enumerate() {
        // Faint lines are many, so they use up only a part of the allowance.
        let mut allowance = SECOND_LINES as f32;
        for &second in lines[index..].iter().filter(|second| second.at - first.at >= SMALLEST_PITCH) {
            all.push(grow(lines, first, second, density));
            allowance -= (second.weight / first.weight).min(1.0).powi(2);
            if allowance <= 0.0 || second.at - first.at > length / 2.0 {
                break;
            }
        }
    }
    all.sort_by(|one, other| other.score.total_cmp(&one.score));
    let mut distinct: Vec<LineSeries> = Vec::new();
    for series in all {
        if distinct.len() < MAX_SERIES && !distinct.iter().any(|better| series.repeats(better)) {
            distinct.push(series);
        }
    }
    distinct.into_iter().map(|series| series.refitted(lines)).collect()
}

/// The best series that begins with these two lines.
fn grow(lines: &[EdgeLine], first: EdgeLine, second: EdgeLine, density: f32) -> LineSeries {
    let pitch = second.at - first.at;
    let tolerance = (1.2 + 0.03 * pitch).min(0.22 * pitch);
    // A line counts only for what it has over a chance match.
    let cost = (2.0 * tolerance * density).clamp(0.08, 0.6);
    let mut fit = Fit::default();
    fit.add(0, first);
    fit.add(1, second);
    let mut score = first.weight + second.weight - 2.0 * cost;
    let mut best = LineSeries { span: [first.at, second.at], pitch, score };
    let (mut start, mut pitch, mut last) = (first.at, pitch, 1);
    for step in 2.. {
        let (expected, missing) = (start + step as f32 * pitch, step - last - 1);
        let reach = (tolerance + missing as f32 / last as f32).min(0.25 * pitch);
        let rest = &lines[lines.partition_point(|line| line.at < expected - reach)..];
        if rest.is_empty() || missing > MAX_MISSING {
            break;
        }
        let value = |line: &&EdgeLine| line.weight * (1.0 - 0.5 * ((line.at - expected) / reach).powi(2));
        match stats::best(rest.iter().take_while(|line| line.at <= expected + reach), value) {
            Some(line) => {
                score += value(&line) - cost;
                fit.add(step, *line);
                (start, pitch) = fit.solve();
                last = step;
            }
            None => score -= cost,
        }
        if score > best.score {
            best = LineSeries { span: [start, start + step as f32 * pitch], pitch, score };
        }
    }
    best
}

/// A weighted least-squares line through the places of the lines found so far.
#[derive(Default)]
struct Fit {
    weight: f64,
    step: f64,
    at: f64,
    step_squared: f64,
    step_times_at: f64,
}

impl Fit {
    fn add(&mut self, step: usize, line: EdgeLine) {
        let (step, at, weight) = (step as f64, f64::from(line.at), f64::from(line.weight).powi(2));
        self.weight += weight;
        self.step += weight * step;
        self.at += weight * at;
        self.step_squared += weight * step * step;
        self.step_times_at += weight * step * at;
    }

    /// The place of the first line, and the pitch.
    fn solve(&self) -> (f32, f32) {
        let pitch = (self.weight * self.step_times_at - self.step * self.at)
            / (self.weight * self.step_squared - self.step * self.step);
        (((self.at - pitch * self.step) / self.weight) as f32, pitch as f32)
    }
}
