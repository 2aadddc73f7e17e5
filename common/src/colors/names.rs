//! The one table of what color names, initials, emoji and codes mean.

use crate::limits::MAX_LABEL_BYTES;

/// Red, green and blue.
pub type Rgb = [u8; 3];

/// A color's names, the characters that stand for it, and its shade. These come before the names of CSS, whose pure
/// `red` and `blue` are harsh on a whole board.
const COMMON: [(&str, &str, Rgb); 24] = [
    ("red rot rouge rojo vermelho rosso rood", "rR🟥🔴❤♥红紅赤", [222, 60, 55]),
    ("orange naranja laranja arancione oranje", "oO🟧🟠🧡橙", [245, 150, 50]),
    ("yellow gelb jaune amarillo amarelo giallo geel", "yY🟨🟡💛黄黃", [250, 215, 70]),
    ("green grün vert verde groen", "gG🟩🟢💚绿綠緑", [70, 170, 90]),
    ("blue blau bleu azul blu blauw", "bB🟦🔵💙蓝藍", [52, 110, 205]),
    ("purple lila morado roxo viola paars", "pP🟪🟣💜紫", [135, 70, 170]),
    ("brown braun marron marrón marrom marrone bruin", "🟫🟤🤎棕茶", [125, 82, 50]),
    ("black schwarz noir negro preto nero zwart", "kK⬛⚫🖤黑黒", [40, 40, 44]),
    ("white weiß blanc blanco branco bianco wit", "wW⬜⚪🤍白", [244, 242, 236]),
    ("cyan", "cC🩵", [80, 210, 225]),
    ("magenta", "mM", [215, 65, 185]),
    ("violet", "vV", [170, 120, 225]),
    ("teal", "tT", [60, 165, 160]),
    ("pink rosa", "🩷粉", [245, 165, 200]),
    ("gray grey grau gris", "🩶灰", [150, 150, 150]),
    ("lavender", "", [201, 187, 222]),
    ("amber", "", [236, 176, 97]),
    ("olive", "", [160, 170, 80]),
    ("lime", "", [170, 225, 70]),
    ("navy", "", [30, 45, 110]),
    ("cream", "", [243, 230, 196]),
    ("lilac", "", [200, 162, 200]),
    ("mint", "", [160, 230, 190]),
    ("peach", "", [255, 200, 160]),
];

/// The shade that a letter, an emoji or a Chinese character stands for.
pub fn symbol_shade(symbol: char) -> Option<Rgb> {
    COMMON.iter().find(|(_, symbols, _)| symbols.contains(symbol)).map(|entry| entry.2)
}

/// Whether `text` is `#rgb`, `#rrggbb` or `#rrggbbaa`.
pub fn is_hex_color(text: &str) -> bool {
    text.starts_with('#') && text.len() != "#rgba".len() && code_shade(text).is_some()
}

/// Such as `#5bbfba`.
pub fn hex([red, green, blue]: Rgb) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}

/// The shade of a code such as `#5bbfba` or `rgb(91, 191, 186)`.
pub fn code_shade(label: &str) -> Option<Rgb> {
    // The parser also takes hex digits with no `#`, but `123` and `abc` are labels.
    if label.starts_with('(') {
        return code_shade(&format!("rgb{label}"));
    }
    let is_code = label.starts_with('#') || label.ends_with(')');
    let [red, green, blue, _] = is_code.then(|| csscolorparser::parse(label).ok())??.to_rgba8();
    Some([red, green, blue])
}

/// The shade that a label means: a code, or a name such as `navy`, `Light Blue`, `Color.RED` or `red_square`.
pub fn label_shade(label: &str) -> Option<Rgb> {
    if label.len() < 3 || label.len() > MAX_LABEL_BYTES {
        return None;
    }
    code_shade(label).or_else(|| {
        // Whole rows of tables are asked about too.
        if label.contains([',', ';', '|']) {
            return None;
        }
        let name = label.rsplit(['.', ':']).next()?.to_lowercase().replace([' ', '_', '-', '\u{fe0f}'], "");
        let name = ["square", "circle", "heart", "large", "色"]
            .iter()
            .fold(name.as_str(), |name, shape| name.trim_start_matches(shape).trim_end_matches(shape));
        let mixed =
            |prefix: &str, with: u8| Some(name_shade(name.strip_prefix(prefix)?)?.map(|level| level.midpoint(with)));
        name_shade(name).or_else(|| mixed("light", u8::MAX)).or_else(|| mixed("dark", 0))
    })
}

fn name_shade(name: &str) -> Option<Rgb> {
    let common = COMMON.iter().find(|(names, symbols, _)| {
        names.split(' ').any(|known| known == name)
            || (name.chars().count() == 1 && !name.is_ascii() && symbols.contains(name))
    });
    let css = || csscolorparser::NAMED_COLORS.get(name).copied();
    common.map(|entry| entry.2).or_else(css).or((name == "rose").then_some([235, 110, 150]))
}

/// Whether `label` is plainly a color. This only tells rows from prose: any label may name a color.
pub fn is_color_name(label: &str) -> bool {
    label_shade(label).is_some()
}

/// Whether these colors are written as initials: `b` is blue among `r`, `g` and `x`, but not among `a`, `c` and `d`.
pub fn are_initials(colors: &[char]) -> bool {
    let initials = colors.iter().filter(|&&color| symbol_shade(color).is_some()).count();
    3 * initials >= 2 * colors.len() && !colors.iter().any(|color| color.eq_ignore_ascii_case(&'a'))
}

/// What all spellings of one label share: `06` and `6`, `Light Grey` and `light_gray`, `#f00` and `rgb(255, 0, 0)`.
///
/// A single character keeps its case, as in the board format.
pub fn label_key(label: &str) -> String {
    if label.chars().nth(1).is_none() {
        return label.to_owned();
    }
    if let Ok(number) = label.parse::<i64>() {
        return number.to_string();
    }
    if let Some(shade) = code_shade(label).filter(|_| label.len() != "#rrggbbaa".len()) {
        return hex(shade);
    }
    let word = label.strip_suffix('.').filter(|word| word.len() > 1).unwrap_or(label).to_lowercase();
    if is_color_name(&word) { word.replace([' ', '_', '-'], "").replace("grey", "gray") } else { word }
}

/// The shade that CSS gives a name or a code. Its `red` is `#ff0000`, which is not the shade that floodq draws.
pub fn css_shade(label: &str) -> Option<Rgb> {
    code_shade(label).or_else(|| csscolorparser::NAMED_COLORS.get(label_key(label).as_str()).copied())
}

/// How unlike two shades look: their distance in Oklab. Black to white is 1, and 0.02 can just be seen.
pub fn shade_distance(first: Rgb, second: Rgb) -> f32 {
    let oklab = |[red, green, blue]: Rgb| csscolorparser::Color::from_rgba8(red, green, blue, u8::MAX).to_oklaba();
    oklab(first).iter().zip(oklab(second)).map(|(one, other)| (one - other).powi(2)).sum::<f32>().sqrt()
}

/// The colors of Simon Tatham's Flood, by their digit in a game ID.
pub const TATHAM_PALETTE: [(&str, &str); 10] = [
    ("red", "#ff0000"),
    ("yellow", "#ffff00"),
    ("green", "#00ff00"),
    ("blue", "#334dff"),
    ("orange", "#ff8000"),
    ("purple", "#8000b3"),
    ("brown", "#804d4d"),
    ("light blue", "#66ccff"),
    ("light green", "#b3ffb3"),
    ("pink", "#ff99ff"),
];
