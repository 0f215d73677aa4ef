// Linux interfaces that Swift's Glibc module leaves out.
#include <spawn.h>
#include <sys/eventfd.h>
#include <sys/file.h>
#include <sys/inotify.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/statvfs.h>
#include <sys/timerfd.h>

// Whether Swift sees these two depends on whether Glibc or CCurl is compiled first.
static const int datagram_socket_kind = SOCK_DGRAM | SOCK_CLOEXEC;

// glibc has these, but declares them only under _GNU_SOURCE.
int accept4(int socket, struct sockaddr *peer, socklen_t *length, int flags);
int memfd_create(const char *name, unsigned int flags);
int pipe2(int descriptors[2], int flags);
int posix_spawn_file_actions_addchdir_np(posix_spawn_file_actions_t *actions, const char *path);
int posix_spawn_file_actions_addclosefrom_np(posix_spawn_file_actions_t *actions, int lowest);
