//! A core loaded into this process. All of our `unsafe` is here, and only a child process gets here.
//!
//! The interface is that of <https://github.com/libretro/libretro-common/blob/master/include/libretro.h>. It has no
//! context argument, so what the callbacks share is global. A core is trusted to keep that interface's promises about
//! pointers; one that doesn't takes down the child alone.
#![allow(unsafe_code)]

use std::ffi::{CStr, CString, c_char, c_uint, c_void};
use std::path::Path;
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

use libloading::Library;
use libretro_sys as sys;

use super::settings::Settings;
use super::wire::{About, Pixels};

/// Newer than the bindings. We answer 1 for video or else 0. The bit that turns sound off for good stays clear: it
/// stops the sound chips, whose timers some games wait for.
const GET_AUDIO_VIDEO_ENABLE: c_uint = 47 | sys::ENVIRONMENT_EXPERIMENTAL;
/// Newer too. mGBA ignores the answer above, but leaves a frame undrawn if this says that sound is running out.
const SET_AUDIO_BUFFER_STATUS_CALLBACK: c_uint = 62;

/// It is told whether there is a buffer of sound, how full it is in percent, and whether it is about to run out.
type AudioStatusFn = unsafe extern "C" fn(bool, c_uint, bool);

/// Memory that the core owns: its address on the console, the pointer, and its length.
#[derive(Clone, Copy)]
struct Span(usize, usize, usize);

/// What the callbacks read and write.
#[derive(Default)]
pub(super) struct Shared {
    pub settings: Settings,
    /// A bit for each of the RetroPad's buttons, for each port.
    pub pads: [u16; 2],
    pub wants_video: bool,
    /// The last picture that was asked for.
    pub pixels: Pixels,
    folder: CString,
    maps: Vec<Span>,
    audio_status: Option<AudioStatusFn>,
}

pub(super) fn shared() -> MutexGuard<'static, Shared> {
    static SHARED: LazyLock<Mutex<Shared>> = LazyLock::new(Mutex::default);
    SHARED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Calls a function of the core, or returns an error if it has none of that name.
macro_rules! call {
    ($core:expr, $name:ident($($argument:expr => $type:ty),*) $(-> $result:ty)?) => {{
        // SAFETY: each use gives the function's type in `libretro.h`, and pointers that outlive the call.
        let function = unsafe { $core.0.get::<unsafe extern "C" fn($($type),*) $(-> $result)?>(stringify!($name)) };
        let function = function.map_err(|_| format!("it has no {}, so it is no libretro core", stringify!($name)))?;
        unsafe { function($($argument),*) }
    }};
}

/// # Safety
/// `pointer` is null or a C string.
unsafe fn text(pointer: *const c_char) -> String {
    if pointer.is_null() {
        String::new()
    } else {
        unsafe { CStr::from_ptr(pointer) }
            .to_string_lossy()
            .into_owned()
    }
}

/// It is never unloaded, so what it lends lasts as long as the process.
pub(super) struct Core(&'static Library);

impl Core {
    /// `folder` is where it is told to keep its files.
    pub(super) fn open(path: &Path, folder: &Path) -> Result<(Core, About), String> {
        // SAFETY: this runs the code of a core that the user installed or named.
        let library = unsafe { Library::new(path) };
        let cause = |error: libloading::Error| {
            std::error::Error::source(&error)
                .unwrap_or(&error)
                .to_string()
        };
        let core = Core(Box::leak(Box::new(library.map_err(cause)?)));
        if call!(core, retro_api_version() -> c_uint) != sys::API_VERSION {
            return Err("it has another version of the libretro interface".into());
        }
        shared().folder = c_path(folder)?;
        call!(core, retro_set_environment(environment => sys::EnvironmentFn));
        // SAFETY: zeros are null pointers and `false`, and the core fills in C strings.
        let mut info: sys::SystemInfo = unsafe { std::mem::zeroed() };
        call!(core, retro_get_system_info(&mut info => *mut sys::SystemInfo));
        let [name, version, extensions] = [
            info.library_name,
            info.library_version,
            info.valid_extensions,
        ]
        .map(|field| unsafe { text(field) });
        Ok((
            core,
            About {
                name,
                version,
                extensions,
                needs_file: info.need_fullpath,
            },
        ))
    }

    /// Returns the frame rate.
    pub(super) fn load(&mut self, path: &Path, rom: Vec<u8>) -> Result<f64, String> {
        call!(self, retro_set_video_refresh(video => sys::VideoRefreshFn));
        call!(self, retro_set_audio_sample(sample => sys::AudioSampleFn));
        call!(self, retro_set_audio_sample_batch(samples => sys::AudioSampleBatchFn));
        call!(self, retro_set_input_poll(poll => sys::InputPollFn));
        call!(self, retro_set_input_state(input => sys::InputStateFn));
        call!(self, retro_init());
        // A core may keep both.
        let (path, rom) = (c_path(path)?.into_raw(), rom.leak());
        let game = sys::GameInfo {
            path,
            data: rom.as_ptr().cast(),
            size: rom.len(),
            meta: std::ptr::null(),
        };
        if !call!(self, retro_load_game(&game => *const sys::GameInfo) -> bool) {
            return Err("it refused the ROM".into());
        }
        for port in 0..2 {
            call!(self, retro_set_controller_port_device(port => c_uint, sys::DEVICE_JOYPAD => c_uint));
        }
        // SAFETY: it holds only numbers.
        let mut info: sys::SystemAvInfo = unsafe { std::mem::zeroed() };
        call!(self, retro_get_system_av_info(&mut info => *mut sys::SystemAvInfo));
        Ok(info.timing.fps)
    }

    pub(super) fn run(&mut self) -> Result<(), String> {
        let (audio_status, wants_video) = {
            let shared = shared();
            (shared.audio_status, shared.wants_video)
        };
        if let Some(report) = audio_status {
            // SAFETY: the core gave this function to be called before each frame.
            unsafe { report(true, if wants_video { 100 } else { 0 }, !wants_video) }
        }
        let () = call!(self, retro_run());
        Ok(())
    }

    pub(super) fn reset(&mut self) -> Result<(), String> {
        let () = call!(self, retro_reset());
        Ok(())
    }

    /// `state` keeps its length unless the core refuses that, since mGBA saves a whole state just to tell its size.
    pub(super) fn save(&mut self, state: &mut Vec<u8>) -> Result<(), String> {
        if self.save_into(state)? {
            return Ok(());
        }
        state.resize(call!(self, retro_serialize_size() -> usize), 0);
        if self.save_into(state)? {
            Ok(())
        } else {
            Err("it can't save a state".into())
        }
    }

    fn save_into(&mut self, state: &mut [u8]) -> Result<bool, String> {
        let (data, size) = (state.as_mut_ptr().cast(), state.len());
        Ok(size > 0 && call!(self, retro_serialize(data => *mut c_void, size => usize) -> bool))
    }

    pub(super) fn restore(&mut self, state: &[u8]) -> Result<(), String> {
        let restored = call!(self, retro_unserialize(state.as_ptr().cast() => *const c_void, state.len() => usize) -> bool);
        if restored {
            Ok(())
        } else {
            Err("it can't load its own state".into())
        }
    }

    /// The memory that the core maps at `address`, or else the one of kind `id`. It may be empty.
    pub(super) fn memory(
        &mut self,
        address: Option<usize>,
        id: Option<c_uint>,
    ) -> Result<&mut [u8], String> {
        let mapped = shared()
            .maps
            .iter()
            .copied()
            .find(|span| Some(span.0) == address);
        let (pointer, length) = match (mapped, id) {
            (Some(Span(_, pointer, length)), _) => (pointer as *mut c_void, length),
            (None, Some(id)) => (
                call!(self, retro_get_memory_data(id => c_uint) -> *mut c_void),
                call!(self, retro_get_memory_size(id => c_uint) -> usize),
            ),
            (None, None) => return Ok(&mut []),
        };
        // SAFETY: the core lends this many bytes there, and can't run while `self` is borrowed.
        Ok(if pointer.is_null() {
            &mut []
        } else {
            unsafe { std::slice::from_raw_parts_mut(pointer.cast(), length) }
        })
    }

    pub(super) fn has_maps(&self) -> bool {
        !shared().maps.is_empty()
    }
}

fn c_path(path: &Path) -> Result<CString, String> {
    CString::new(path.as_os_str().as_encoded_bytes()).map_err(|cause| cause.to_string())
}

unsafe extern "C" fn environment(command: c_uint, data: *mut c_void) -> bool {
    let mut shared = shared();
    if command == SET_AUDIO_BUFFER_STATUS_CALLBACK {
        // SAFETY: `data` is null or points to a function pointer, which may be null.
        shared.audio_status = unsafe { data.cast::<Option<AudioStatusFn>>().as_ref() }
            .copied()
            .flatten();
        return true;
    }
    if data.is_null() {
        return false;
    }
    // SAFETY: `data` points to the type that `libretro.h` gives for the command.
    unsafe {
        match command {
            sys::ENVIRONMENT_GET_CAN_DUPE => *data.cast() = true,
            sys::ENVIRONMENT_GET_VARIABLE_UPDATE => *data.cast() = shared.settings.take_news(),
            GET_AUDIO_VIDEO_ENABLE => *data.cast() = i32::from(shared.wants_video),
            sys::ENVIRONMENT_SET_PIXEL_FORMAT if *data.cast::<c_uint>() <= 2 => {
                shared.pixels.format = *data.cast()
            }
            sys::ENVIRONMENT_GET_SYSTEM_DIRECTORY | sys::ENVIRONMENT_GET_SAVE_DIRECTORY => {
                *data.cast() = shared.folder.as_ptr();
            }
            sys::ENVIRONMENT_GET_LOG_INTERFACE => *data.cast() = sys::LogCallback { log },
            sys::ENVIRONMENT_SET_VARIABLES => {
                let variables = (0..).map(|at| &*data.cast::<sys::Variable>().add(at));
                for variable in variables.take_while(|variable| !variable.key.is_null()) {
                    shared
                        .settings
                        .offer(&text(variable.key), &text(variable.value));
                }
            }
            sys::ENVIRONMENT_GET_VARIABLE => {
                let variable = &mut *data.cast::<sys::Variable>();
                variable.value = shared
                    .settings
                    .value(&text(variable.key))
                    .map_or(std::ptr::null(), CStr::as_ptr);
                return !variable.value.is_null();
            }
            sys::ENVIRONMENT_SET_MEMORY_MAPS => {
                let map = &*data.cast::<sys::MemoryMap>();
                let parts = (0..map.num_descriptors as usize).map(|at| &*map.descriptors.add(at));
                let lent = parts.filter(|part| {
                    !part.ptr.is_null() && part.flags & u64::from(sys::MEMDESC_CONST) == 0
                });
                shared.maps = lent
                    .map(|part| Span(part.start, part.ptr as usize + part.offset, part.len))
                    .collect();
            }
            _ => return false,
        }
    }
    true
}

unsafe extern "C" fn video(data: *const c_void, width: c_uint, height: c_uint, pitch: usize) {
    let mut shared = shared();
    if shared.wants_video && !data.is_null() {
        let (pixels, width) = (&mut shared.pixels, width as usize);
        let length = width * pixels.depth();
        // SAFETY: there are `height` rows of `width` pixels, `pitch` bytes apart.
        let row = |y: usize| unsafe {
            std::slice::from_raw_parts(data.cast::<u8>().add(y * pitch), length)
        };
        (pixels.width, pixels.bytes) = (
            width,
            (0..height as usize)
                .map(row)
                .collect::<Vec<&[u8]>>()
                .concat(),
        );
    }
}

extern "C" fn input(port: c_uint, device: c_uint, _: c_uint, id: c_uint) -> i16 {
    let pad = shared()
        .pads
        .get(port as usize)
        .copied()
        .filter(|_| device == sys::DEVICE_JOYPAD);
    (pad.and_then(|pad| pad.checked_shr(id)).unwrap_or(0) & 1) as i16
}

extern "C" fn log(_: sys::LogLevel, _: *const c_char) {}
extern "C" fn poll() {}
extern "C" fn sample(_: i16, _: i16) {}
extern "C" fn samples(_: *const i16, frames: usize) -> usize {
    frames
}
