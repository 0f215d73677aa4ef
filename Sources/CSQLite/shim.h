#include <sqlite3.h>

// Swift cannot call a variadic function. The statistics cost a global lock on each allocation.
static inline int pacer_sqlite_skip_memory_statistics(void) {
  return sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
}

static inline int pacer_sqlite_skip_checkpoint_on_close(sqlite3 *connection) {
  return sqlite3_db_config(connection, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, (int *)0);
}

static inline int pacer_sqlite_allow_double_quoted_strings(sqlite3 *connection, int is_allowed) {
  return sqlite3_db_config(connection, SQLITE_DBCONFIG_DQS_DML, is_allowed, (int *)0);
}
