#pragma once

#include "core/data/broadcast.h"
