//! The GPUs, as sysfs and procfs describe them. No vendor tool is run, and no device is opened.

use std::fmt;
use std::path::{Path, PathBuf};

use super::gfx::Gfx;
use crate::Host;
use crate::text::fits;

const PCI_DEVICES: &str = "/sys/bus/pci/devices";
const PCI_DRIVERS: &str = "/sys/bus/pci/drivers";
const NVIDIA_GPUS: &str = "/proc/driver/nvidia/gpus";
const KFD_NODES: &str = "/sys/devices/virtual/kfd/kfd/topology/nodes";
const DISPLAY_CLASS: u32 = 0x03;
/// The PCI class of AMD's recent Instinct cards. Intel uses it for NPUs, which are no GPUs.
const ACCELERATOR_CLASS: u32 = 0x12;

/// A maker of GPUs that compute.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Vendor {
    Nvidia,
    Amd,
    Intel,
}

/// One GPU.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Gpu {
    /// Its PCI address, such as `0000:03:00.0`.
    pub address: String,
    /// Who made it.
    pub vendor: Vendor,
    /// Its PCI device ID.
    pub device_id: Option<u16>,
    /// The kernel driver that is bound to it, such as `nvidia`, `nouveau`, `amdgpu`, `i915` or `vfio-pci`.
    pub kernel_driver: Option<String>,
    /// Its name, which only NVIDIA's kernel driver tells.
    pub model: Option<String>,
    /// The node that NVIDIA's kernel driver gives it, such as `/dev/nvidia0`. The file may be missing.
    pub nvidia_node: Option<PathBuf>,
    /// Its render node, such as `/dev/dri/renderD128`. The file may be missing.
    pub render_node: Option<PathBuf>,
    /// Its place in AMD's compute driver.
    pub kfd: Option<KfdNode>,
}

/// A GPU as AMD's compute driver lists it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct KfdNode {
    /// Its number in the topology, where processors count too.
    pub index: u32,
    /// Its instruction set. Linux tells it from 5.15 on.
    pub gfx: Option<Gfx>,
}

/// The GPUs that the kernel shows, by address. A container, WSL or a root directory may have others that it does not
/// show, so an empty list means unknown.
pub fn scan(host: &Host) -> Vec<Gpu> {
    let addresses = host.list(PCI_DEVICES).unwrap_or_default();
    let mut gpus: Vec<Gpu> =
        addresses.iter().filter_map(|name| on_pci(host, &Path::new(PCI_DEVICES).join(name))).collect();
    for dir in host.glob(NVIDIA_GPUS, "*") {
        let information = host.text(dir.join("information")).unwrap_or_default();
        let gpu = at_address(&mut gpus, name_of(&dir), Vendor::Nvidia);
        gpu.kernel_driver.get_or_insert_with(|| "nvidia".into());
        gpu.model = field(&information, "Model:").filter(|model| *model != "Unknown").map(str::to_owned);
        let minor = field(&information, "Device Minor:").and_then(|minor| minor.parse::<u32>().ok());
        gpu.nvidia_node = minor.map(|minor| format!("/dev/nvidia{minor}").into());
    }
    // The highest number comes first, so a GPU that is split into partitions keeps its first.
    for dir in host.glob(KFD_NODES, "*") {
        let properties = host.text(dir.join("properties")).unwrap_or_default();
        let number = |name| field(&properties, name)?.parse::<u32>().ok().filter(|&number| number != 0);
        let (Some(_), Ok(index)) = (number("simd_count "), name_of(&dir).parse()) else { continue };
        let render_node = number("drm_render_minor ").map(|minor| PathBuf::from(format!("/dev/dri/renderD{minor}")));
        let [domain, location] = ["domain ", "location_id "].map(|name| number(name).unwrap_or(0));
        let address = match gpus.iter().find(|gpu| render_node.is_some() && gpu.render_node == render_node) {
            Some(known) => known.address.clone(),
            // A partition's number takes the place of the PCI function, which is 0 for every GPU.
            None => format!("{domain:04x}:{:02x}:{:02x}.0", location >> 8 & 0xff, location >> 3 & 0x1f),
        };
        let gpu = at_address(&mut gpus, address, Vendor::Amd);
        gpu.kernel_driver.get_or_insert_with(|| "amdgpu".into());
        gpu.device_id = gpu.device_id.or_else(|| number("device_id ")?.try_into().ok());
        gpu.render_node = gpu.render_node.take().or(render_node);
        gpu.kfd = Some(KfdNode { index, gfx: number("gfx_target_version ").map(Gfx::of_kernel_number) });
    }
    gpus.sort_by(|a, b| a.address.cmp(&b.address));
    gpus
}

fn on_pci(host: &Host, dir: &Path) -> Option<Gpu> {
    let number = |file| u32::from_str_radix(host.text(dir.join(file))?.trim().strip_prefix("0x")?, 16).ok();
    let class = number("class").map(|class| class >> 16).filter(|&c| c == DISPLAY_CLASS || c == ACCELERATOR_CLASS)?;
    let vendor = match (number("vendor")?, class) {
        (0x1002, _) => Vendor::Amd,
        (0x10de, DISPLAY_CLASS) => Vendor::Nvidia,
        (0x8086, DISPLAY_CLASS) => Vendor::Intel,
        _ => return None,
    };
    let nodes = host.list(dir.join("drm")).unwrap_or_default();
    Some(Gpu {
        device_id: number("device").and_then(|id| id.try_into().ok()),
        kernel_driver: host.link_target(dir.join("driver")).map(|driver| name_of(&driver)),
        render_node: nodes.iter().find(|name| fits("renderD*", name)).map(|name| Path::new("/dev/dri").join(name)),
        ..Gpu::new(name_of(dir), vendor)
    })
}

/// The GPU at this address, which is added if sysfs did not show it.
fn at_address(gpus: &mut Vec<Gpu>, address: String, vendor: Vendor) -> &mut Gpu {
    let place = gpus.iter().position(|gpu| gpu.address == address).unwrap_or_else(|| {
        gpus.push(Gpu::new(address, vendor));
        gpus.len() - 1
    });
    &mut gpus[place]
}

/// The rest of the line that begins with `key`.
fn field<'a>(text: &'a str, key: &str) -> Option<&'a str> {
    text.lines().find_map(|line| line.strip_prefix(key)).map(str::trim)
}

fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

impl Gpu {
    fn new(address: String, vendor: Vendor) -> Gpu {
        let (device_id, kernel_driver, model, nvidia_node, render_node, kfd) = Default::default();
        Gpu { address, vendor, device_id, kernel_driver, model, nvidia_node, render_node, kfd }
    }

    /// Its instruction set, if it is AMD's.
    pub fn gfx(&self) -> Option<Gfx> {
        self.kfd?.gfx
    }

    /// Whether the kernel driver that its maker's runtime needs is bound to it.
    pub fn has_compute_driver(&self) -> bool {
        self.vendor.kernel_drivers().iter().any(|driver| self.is_bound_to(driver))
    }

    /// Whether it is set aside for a virtual machine, so that no program here can use it.
    pub fn is_passed_through(&self) -> bool {
        self.is_bound_to("vfio-pci")
    }

    /// Whether this kernel driver is bound to it.
    pub fn is_bound_to(&self, kernel_driver: &str) -> bool {
        self.kernel_driver.as_deref() == Some(kernel_driver)
    }
}

impl Vendor {
    /// All three.
    pub const ALL: [Vendor; 3] = [Vendor::Nvidia, Vendor::Amd, Vendor::Intel];

    /// The kernel drivers that its runtime works with.
    pub fn kernel_drivers(self) -> &'static [&'static str] {
        match self {
            Vendor::Nvidia => &["nvidia"],
            Vendor::Amd => &["amdgpu"],
            Vendor::Intel => &["i915", "xe"],
        }
    }

    /// Whether one of those is loaded: a sign of its GPUs that costs far less than [`scan`].
    pub fn has_kernel_driver(self, host: &Host) -> bool {
        self.kernel_drivers().iter().any(|driver| host.exists(Path::new(PCI_DRIVERS).join(driver)))
    }

    /// The library of its OpenCL driver.
    pub fn opencl_driver(self) -> &'static str {
        match self {
            Vendor::Nvidia => "libnvidia-opencl.so.1",
            Vendor::Amd => "libamdocl64.so",
            Vendor::Intel => "libigdrcl.so",
        }
    }
}

impl fmt::Display for Vendor {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(match self {
            Vendor::Nvidia => "NVIDIA",
            Vendor::Amd => "AMD",
            Vendor::Intel => "Intel",
        })
    }
}

/// Such as `AMD gfx1030 at 0000:03:00.0`.
impl fmt::Display for Gpu {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match (&self.model, self.gfx()) {
            (Some(model), _) => f.write_str(model),
            (_, Some(gfx)) => write!(f, "{} {gfx}", self.vendor),
            _ => write!(f, "{} GPU", self.vendor),
        }?;
        write!(f, " at {}", self.address)
    }
}
