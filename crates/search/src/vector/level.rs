//! Which instruction set to use.

use std::sync::LazyLock;

use floodq_common::Printable;

use super::portable::Portable;
use super::{Kernel, Vector};

const VARIABLE: &str = "FLOODQ_VECTOR";

static CHOSEN: LazyLock<Result<SimdLevel, String>> = LazyLock::new(|| {
    let wanted = std::env::var_os(VARIABLE).unwrap_or_default();
    SimdLevel::named(&wanted.to_string_lossy())
});

/// The instruction set that searches use: `avx512`, `avx2` or `portable`.
///
/// It is the widest that the processor has, unless `FLOODQ_VECTOR` names another that it has.
pub fn vector_path() -> &'static str {
    SimdLevel::chosen().name()
}

/// Says what is wrong if `FLOODQ_VECTOR` asks for a path that this machine cannot run.
pub fn check_vector_path() -> Result<(), String> {
    CHOSEN.clone().map(drop)
}

/// An instruction set that this processor has.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SimdLevel(Kind);

#[derive(Clone, Copy, Debug)]
enum Kind {
    #[cfg(target_arch = "x86_64")]
    Avx512,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    Portable,
}

impl SimdLevel {
    /// The paths that this processor has, the widest first.
    pub fn available() -> impl Iterator<Item = Self> {
        let kinds = [
            #[cfg(target_arch = "x86_64")]
            super::x86::has_avx512().then_some(Kind::Avx512),
            #[cfg(target_arch = "x86_64")]
            super::x86::has_avx2().then_some(Kind::Avx2),
            Some(Kind::Portable),
        ];
        kinds.into_iter().flatten().map(Self)
    }

    pub fn chosen() -> Self {
        CHOSEN.as_ref().ok().copied().or_else(|| Self::available().next()).unwrap_or(Self(Kind::Portable))
    }

    fn named(name: &str) -> Result<Self, String> {
        Self::available().find(|path| name.is_empty() || name.eq_ignore_ascii_case(path.name())).ok_or_else(|| {
            let names: Vec<&str> = Self::available().map(Self::name).collect();
            format!("{VARIABLE} is \"{}\", but this machine has only: {}", Printable(name), names.join(", "))
        })
    }

    pub fn name(self) -> &'static str {
        match self.0 {
            #[cfg(target_arch = "x86_64")]
            Kind::Avx512 => "avx512",
            #[cfg(target_arch = "x86_64")]
            Kind::Avx2 => "avx2",
            Kind::Portable => "portable",
        }
    }

    /// The lanes of its vectors.
    pub fn lanes(self) -> usize {
        struct Lanes;
        impl Kernel for Lanes {
            type Output = usize;

            #[inline(always)]
            fn run<V: Vector>(self) -> usize {
                V::LANES
            }
        }
        self.run(Lanes)
    }

    pub fn run<K: Kernel>(self, kernel: K) -> K::Output {
        match self.0 {
            // SAFETY: only `available` makes a path, and it saw the instructions.
            #[cfg(target_arch = "x86_64")]
            Kind::Avx512 => unsafe { super::x86::run_avx512(kernel) },
            // SAFETY: as above.
            #[cfg(target_arch = "x86_64")]
            Kind::Avx2 => unsafe { super::x86::run_avx2(kernel) },
            Kind::Portable => run_portable(kernel),
        }
    }
}

#[inline(never)]
fn run_portable<K: Kernel>(kernel: K) -> K::Output {
    kernel.run::<Portable>()
}

#[cfg(test)]
mod tests {
    use super::SimdLevel;

    #[test]
    fn a_path_is_found_by_name_or_refused_with_the_choices() {
        assert_eq!(SimdLevel::named("Portable").unwrap().name(), "portable");
        assert_eq!(SimdLevel::named("").unwrap().name(), SimdLevel::available().next().unwrap().name());
        assert!(SimdLevel::named("mmx").unwrap_err().ends_with("portable"));
    }
}
