//! What the processor adds to the searches of glibc.

use super::Host;
use super::tape::MACHINE;
#[cfg(target_arch = "x86_64")]
use crate::formats::arch::Arch;

/// The subdirectories that glibc searches because of the processor.
#[derive(Clone, Debug, Default)]
pub struct Cpu {
    /// Those of `glibc-hwcaps`, best first.
    pub hwcaps: Vec<&'static str>,
    /// What `$PLATFORM` stands for.
    pub platform: &'static str,
    /// The names that legacy subdirectories are made of, outermost first.
    pub legacy: Vec<&'static str>,
}

impl Host {
    /// The processor. A root directory is taken to run on this one.
    pub fn cpu(&self) -> &Cpu {
        let ask = || match self.arch() {
            #[cfg(target_arch = "x86_64")]
            Arch::X86_64 => x86_64_cpu(),
            arch => {
                let platform = arch.conventions().map_or("", |known| known.name);
                Cpu { hwcaps: Vec::new(), platform, legacy: vec!["tls", platform] }
            }
        };
        // Every combination of the legacy names is searched, and a snapshot may claim any number.
        let is_plausible = |cpu: &Cpu| cpu.legacy.len() <= 8;
        self.system
            .cpu
            .get_or_init(|| self.disk.tape.answer(MACHINE, "cpu", ask).filter(is_plausible).unwrap_or_default())
    }
}

#[cfg(target_arch = "x86_64")]
fn x86_64_cpu() -> Cpu {
    macro_rules! has {
        ($($feature:tt)*) => { $(std::arch::is_x86_feature_detected!($feature))&&* };
    }
    let v2 = has!("cmpxchg16b" "popcnt" "sse3" "sse4.1" "sse4.2" "ssse3");
    let v3 = v2 && has!("avx" "avx2" "bmi1" "bmi2" "f16c" "fma" "lzcnt" "movbe");
    let v4 = v3 && has!("avx512f" "avx512bw" "avx512cd" "avx512dq" "avx512vl");
    // glibc gives platform names to Intel's processors alone.
    #[allow(unused_unsafe)]
    // SAFETY: every x86-64 processor has CPUID.
    let is_intel = unsafe { std::arch::x86_64::__cpuid(0) }.ebx == u32::from_le_bytes(*b"Genu");
    let platform = if is_intel && v3 { "haswell" } else { "x86_64" };
    let supported =
        |names: &[(&'static str, bool)]| names.iter().filter(|(_, has)| *has).map(|(name, _)| *name).collect();
    Cpu {
        hwcaps: supported(&[("x86-64-v4", v4), ("x86-64-v3", v3), ("x86-64-v2", v2)]),
        platform,
        legacy: supported(&[("tls", true), (platform, true), ("avx512_1", is_intel && v4), ("x86_64", true)]),
    }
}
