/* The Direct3D types that OpenCL names. Interfaces are void, which is how Rust's COM crates hand
   out their pointers. */
#pragma once

#include <stdint.h>

typedef uint32_t UINT;
typedef void *HANDLE;
typedef int32_t D3DFORMAT;
typedef int32_t DXGI_FORMAT;
typedef void IDirect3DSurface9;
typedef void ID3D10Buffer;
typedef void ID3D10Texture2D;
typedef void ID3D10Texture3D;
typedef void ID3D11Buffer;
typedef void ID3D11Texture2D;
typedef void ID3D11Texture3D;
