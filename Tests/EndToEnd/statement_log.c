// Preloaded into pacer, this appends each statement that it compiles to the file $STATEMENT_LOG.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef int Prepare(void *, const char *, int, unsigned, void **, const char **);

int sqlite3_prepare_v3(void *db, const char *sql, int size, unsigned flags, void **statement,
                       const char **rest) {
  int log = open(getenv("STATEMENT_LOG"), O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0600);
  if (write(log, sql, strlen(sql) + 1) < 0) abort();
  close(log);
  Prepare *prepare = (Prepare *)dlsym(RTLD_NEXT, "sqlite3_prepare_v3");
  return prepare(db, sql, size, flags, statement, rest);
}
