//! The Direct3D and VA-API types that the list of extensions names. The layer only passes them on.

#![allow(non_camel_case_types, clippy::upper_case_acronyms)]

use std::ffi::{c_uint, c_void};

pub type UINT = c_uint;
pub type HANDLE = *mut c_void;

macro_rules! only_behind_pointers {
    ($($name:ident)*) => { $(pub type $name = c_void;)* };
}
only_behind_pointers! {
    ID3D10Buffer ID3D10Texture2D ID3D10Texture3D ID3D11Buffer ID3D11Texture2D ID3D11Texture3D
    IDirect3DSurface9 D3DFORMAT DXGI_FORMAT VAImageFormat VASurfaceID
}
