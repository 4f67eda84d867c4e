/* How far a scan confirms its model. Each level includes those before it. */
#pragma once

enum live_level { LIVE_NONE, LIVE_LOAD, LIVE_GPU, LIVE_FRAMEWORK };

/* Which Python packages are really imported. */
enum import_mode { IMPORT_BY_LEVEL, IMPORT_NEVER, IMPORT_AUTO, IMPORT_ALWAYS };
