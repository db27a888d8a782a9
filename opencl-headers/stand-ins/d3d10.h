#include "direct3d.h"
