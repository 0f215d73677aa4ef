#include <sqlite3.h>

// Swift cannot call a variadic function. The statistics cost a global lock on each allocation.
static inline int pacer_sqlite_skip_memory_statistics(void) {
  return sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
}
