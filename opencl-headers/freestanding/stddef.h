/* With this folder, bindgen needs neither a C library's headers nor clang's own. */
#pragma once

typedef __SIZE_TYPE__ size_t;
