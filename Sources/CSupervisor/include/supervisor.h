#include <stdint.h>
#include <sys/types.h>

// Forks a supervisor, which starts `arguments` in `folder` and answers for all that descends from
// it. Returns the supervisor's pid, or -1 with errno set.
//
// The first four `descriptors` become the command's 0 to 3. The fifth is a socket, on which the
// supervisor writes two int32_t: the command's pid, or minus an errno; and later its wait status.
// Each byte that it reads there sends SIGTERM to every descendant. When the socket closes, as it
// does if the caller dies, it kills them all and exits.
pid_t pacer_supervise(char *const arguments[], char *const variables[], const char *folder,
                      const int descriptors[]);
