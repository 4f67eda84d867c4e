/* How far a scan confirms its model. Each level includes those before it. */
#pragma once

enum live_level { LIVE_NONE, LIVE_LOAD, LIVE_GPU, LIVE_FRAMEWORK };
