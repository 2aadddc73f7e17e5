//! What is known of particular games.

use crate::hints::Size;

/// Kami's board on a wide screen, and on an upright phone.
pub const KAMI_1: [Size; 2] = [Size::new(10, 16), Size::new(16, 10)];
