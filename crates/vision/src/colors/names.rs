//! What people call colors.

use std::collections::HashSet;

use super::lab::{self, Lab};

/// Each name with the shades that it usually means.
const NAMES: &[(&str, &[u32])] = &[
    ("red", &[0xff0000, 0xe53935, 0xc62828, 0xef5350]),
    ("orange", &[0xff8c00, 0xff7020, 0xe07b28, 0xffa000]),
    ("yellow", &[0xffff00, 0xffeb3b, 0xfdd835, 0xf5e070, 0xdcc83c]),
    ("green", &[0x008000, 0x43a047, 0x00c853, 0x66bb6a, 0x00ff00, 0x14532d, 0x00a064]),
    ("blue", &[0x0000ff, 0x1e88e5, 0x4169e1, 0x42a5f5, 0x91b2d1, 0x7090ff, 0x306aa5]),
    ("purple", &[0x800080, 0x8e24aa, 0x9b59b6, 0x4a1a55]),
    ("pink", &[0xffc0cb, 0xff69b4, 0xff1493, 0xf48fb1, 0xd6457f]),
    ("brown", &[0x795548, 0x8b4513, 0x4e3b2c]),
    ("black", &[0x000000, 0x26241f]),
    ("white", &[0xffffff, 0xececec]),
    ("gray", &[0x808080, 0xa0a0a0, 0x606060]),
    ("teal", &[0x008080, 0x5bbfba, 0x2a9d8f, 0x104a50]),
    ("cyan", &[0x00ffff, 0x26c6da]),
    ("turquoise", &[0x40e0d0]),
    ("sky", &[0x87ceeb, 0xbcd4f0]),
    ("navy", &[0x000080, 0x1f2a5c, 0x1e4664]),
    ("indigo", &[0x4b0082, 0x3f45a0]),
    ("violet", &[0x7f2be2, 0x8b5cf6]),
    ("lavender", &[0xc9bbde, 0xb9a8f0]),
    ("lilac", &[0xdda0dd, 0xeeb0fa]),
    ("magenta", &[0xff00ff, 0xc040a0]),
    ("crimson", &[0xb01c40]),
    ("maroon", &[0x701028, 0x800000]),
    ("coral", &[0xff7f6a]),
    ("peach", &[0xffd0b0]),
    ("amber", &[0xecb061, 0xffb820]),
    ("mustard", &[0xc09a20]),
    ("olive", &[0x808000, 0xb8c26c, 0x66801a]),
    ("lime", &[0x9be22d, 0x7fff00]),
    ("mint", &[0xa8e6cf, 0xc4f2c4]),
    ("sage", &[0x9caf88]),
    ("cream", &[0xfff5dc, 0xf0e6b4]),
    ("beige", &[0xd9ccb0]),
    ("tan", &[0xc8a078, 0xb8a08c]),
    ("rust", &[0xb0481c]),
    ("silver", &[0xcccccc]),
    ("slate", &[0x64748b]),
    ("charcoal", &[0x3c4044]),
];

/// The characters of colors whose names have no letter left to give.
const SPARE_SYMBOLS: &str = "abcdefghijklmnopqrstuvwxyz0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ+@";

/// A name farther than this from a color would mislead.
const FAIR_NAME: f32 = 14.0;

/// A different name for each color. Where two colors want one name, the closer gets it.
pub fn names(colors: &[Lab]) -> Vec<String> {
    let mut matches = Vec::new();
    for (index, &color) in colors.iter().enumerate() {
        matches.extend(NAMES.iter().map(|&(name, shades)| (name_distance(color, shades), index, name)));
    }
    matches.sort_by(|one, other| one.0.total_cmp(&other.0));

    let mut names: Vec<Option<String>> = vec![None; colors.len()];
    let mut nearest_names = vec![None; colors.len()];
    let mut taken = HashSet::new();
    for (name_distance, index, name) in matches {
        let nearest = *nearest_names[index].get_or_insert(name);
        if names[index].is_none() && (name == nearest || name_distance < FAIR_NAME) && taken.insert(name.to_owned()) {
            names[index] = Some(name.to_owned());
        }
    }
    for (index, nearest) in nearest_names.into_iter().flatten().enumerate() {
        if names[index].is_none() {
            let holder = names.iter().position(|name| name.as_deref() == Some(nearest)).unwrap_or(index);
            let tone = if colors[index].l > colors[holder].l { "light" } else { "dark" };
            let numbered = (2..).map(|number| format!("{nearest} {number}"));
            names[index] =
                [format!("{tone} {nearest}")].into_iter().chain(numbered).find(|name| taken.insert(name.clone()));
        }
    }
    names.into_iter().flatten().collect()
}

/// A different row character for each name: its initial where that is free.
pub fn symbols(names: &[String]) -> Vec<char> {
    let mut taken = HashSet::new();
    let initials: Vec<_> = names.iter().map(|name| name.chars().next().filter(|&first| taken.insert(first))).collect();
    let spare = |name: &String| name.chars().filter(char::is_ascii_lowercase).chain(SPARE_SYMBOLS.chars()).collect();
    (initials.into_iter().zip(names.iter().map(spare)))
        .filter_map(|(initial, spare): (_, String)| initial.or_else(|| spare.chars().find(|&next| taken.insert(next))))
        .collect()
}

fn name_distance(color: Lab, shades: &[u32]) -> f32 {
    let difference = |shade: &u32| {
        let [_, rgb @ ..] = shade.to_be_bytes();
        color.ciede2000(lab::from_bytes(rgb))
    };
    shades.iter().map(difference).fold(f32::MAX, f32::min)
}

#[cfg(test)]
mod tests {
    use floodq_common::limits::MAX_COLORS;

    use super::*;

    #[test]
    fn plain_colors_get_plain_names() {
        let shades = [[220, 40, 40], [30, 160, 60], [40, 90, 230], [250, 225, 40], [96, 186, 180], [240, 180, 90]];
        let names = names(&shades.map(lab::from_bytes));
        assert_eq!(names, ["red", "green", "blue", "yellow", "teal", "amber"]);
        assert_eq!(symbols(&names), ['r', 'g', 'b', 'y', 't', 'a']);
    }

    #[test]
    fn names_and_symbols_differ_however_close_the_colors() {
        let reds: Vec<_> = (0..MAX_COLORS as u8).map(|step| lab::from_bytes([255 - step, 0, 0])).collect();
        let names = names(&reds);
        assert_eq!(names.iter().collect::<HashSet<_>>().len(), MAX_COLORS);
        assert_eq!(symbols(&names).iter().collect::<HashSet<_>>().len(), MAX_COLORS);
    }
}
