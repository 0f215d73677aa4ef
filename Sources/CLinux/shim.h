// Linux interfaces that Swift's Glibc module leaves out.
#include <linux/futex.h>
#include <malloc.h>
#include <sys/eventfd.h>
#include <sys/file.h>
#include <sys/inotify.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/statvfs.h>
#include <sys/syscall.h>
#include <unistd.h>

// Whether Swift sees these flags depends on whether Glibc or CCurl is compiled first.
static const int datagram_socket_kind = SOCK_DGRAM | SOCK_CLOEXEC;
static const int stream_socket_kind = SOCK_STREAM | SOCK_CLOEXEC;

// glibc has these, but declares them only under _GNU_SOURCE.
int accept4(int socket, struct sockaddr *peer, socklen_t *length, int flags);
int memfd_create(const char *name, unsigned int flags);
int mlock2(const void *start, size_t length, unsigned int flags);
int pipe2(int descriptors[2], int flags);

// Swift cannot call a variadic function. The timeout is relative, so no clock's step affects it.
static inline _Bool futex_wait_until_set(unsigned *word, const struct timespec *timeout) {
  syscall(SYS_futex, word, FUTEX_WAIT_PRIVATE, 0, timeout);
  return __atomic_load_n(word, __ATOMIC_ACQUIRE);
}

static inline void futex_set_and_wake(unsigned *word) {
  __atomic_store_n(word, 1, __ATOMIC_RELEASE);
  syscall(SYS_futex, word, FUTEX_WAKE_PRIVATE, 1);
}
