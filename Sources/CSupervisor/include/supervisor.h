struct supervisor;

// Starts a process that runs `arguments` in `folder` and answers for all that descends from it.
// Returns NULL with errno set if it cannot. The texts must last until `supervisor_finish`.
//
// The first three `descriptors` become the command's 0 to 2. The fourth is a socket, on which the
// supervisor reports two int32_t: the command's pid, or minus an errno; and later its wait status.
// The first byte that it reads there lets the command begin, and each later one sends SIGTERM to
// every descendant. When the socket closes, as it does if the caller dies, it kills them all and
// exits.
struct supervisor *supervisor_start(char *const arguments[], char *const variables[],
                                    const char *folder, int umask, const int descriptors[]);

// Waits for it to exit, frees it, and returns its wait status.
int supervisor_finish(struct supervisor *supervisor);
