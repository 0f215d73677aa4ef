// This is C because it runs in the child of a fork of a process with threads, where a lock that
// Swift's runtime wants may be held by a thread that is no longer there.
#define _GNU_SOURCE
#include "supervisor.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

enum { CONTROL = 4, KEPT = 5, DEEPEST_TREE = 4096 };

// Zero once it has been reaped, since its pid may then pass to a stranger.
static pid_t leader;

static void report(int32_t number) {
  // If nobody is listening, the next read says so.
  while (write(CONTROL, &number, sizeof number) < 0 && errno == EINTR) {}
}

// Zero if the process has gone.
static pid_t parent_of(pid_t pid) {
  char text[512];
  snprintf(text, sizeof text, "/proc/%d/stat", pid);
  int file = open(text, O_RDONLY);
  if (file < 0) return 0;
  ssize_t length = read(file, text, sizeof text - 1);
  close(file);
  text[length < 0 ? 0 : length] = 0;
  // The name may hold brackets too. After it come a space, the state and the parent.
  char *name_end = strrchr(text, ')');
  return name_end && strlen(name_end) > 4 ? atoi(name_end + 4) : 0;
}

static int is_descendant(pid_t pid) {
  for (int depth = 0; pid > 1 && depth < DEEPEST_TREE; depth++) {
    pid = parent_of(pid);
    if (pid == getpid()) return 1;
  }
  return 0;
}

// Returns how many took the signal. The leader's group gets it in one call, which no fork escapes.
static int signal_descendants(int number) {
  int count = leader && kill(-leader, number) == 0;
  char self[16] = {0};
  // The /proc of another PID namespace has numbers that mean other processes here.
  if (readlink("/proc/self", self, sizeof self - 1) < 0 || atoi(self) != getpid()) return count;
  DIR *all = opendir("/proc");
  if (!all) return count;
  for (struct dirent *entry; (entry = readdir(all));) {
    pid_t pid = atoi(entry->d_name);
    if (is_descendant(pid) && getpgid(pid) != leader) count += kill(pid, number) == 0;
  }
  closedir(all);
  return count;
}

// Returns whether any child is left.
static int reap(int deaths) {
  struct signalfd_siginfo death;
  while (read(deaths, &death, sizeof death) > 0) {}
  int status;
  pid_t pid;
  while ((pid = waitpid(-1, &status, WNOHANG)) > 0) {
    if (pid != leader) continue;
    leader = 0;
    report(status);
  }
  return pid == 0;
}

// Moves `sources` to 0, 1, 2 and so on, and closes all else. Returns whether it could.
static int keep_only(int sources[]) {
  for (int target = 0; target < KEPT; target++) {
    for (int later = target + 1; later < KEPT; later++) {
      if (sources[later] != target) continue;
      int moved = fcntl(target, F_DUPFD, KEPT);
      if (moved < 0) return 0;
      sources[later] = moved;
    }
    if (dup2(sources[target], target) < 0) return 0;
    fcntl(target, F_SETFD, target == CONTROL ? FD_CLOEXEC : 0);
  }
  closefrom(KEPT);
  return 1;
}

// Returns an errno.
static int start(char *const arguments[], char *const variables[], const char *folder) {
  if (folder && chdir(folder) != 0) return errno;
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t signals;
  sigemptyset(&signals);
  posix_spawnattr_setsigmask(&attributes, &signals);
  sigfillset(&signals);
  posix_spawnattr_setsigdefault(&attributes, &signals);
  posix_spawnattr_setflags(&attributes,
                           POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
  return posix_spawn(&leader, arguments[0], NULL, &attributes, arguments, variables);
}

static void watch(int deaths) {
  struct pollfd watched[] = {{deaths, POLLIN, 0}, {CONTROL, POLLIN, 0}};
  while (1) {
    if (poll(watched, 2, -1) < 0) continue;
    reap(deaths);
    if (!watched[1].revents) continue;
    char request;
    if (read(CONTROL, &request, 1) <= 0) break;
    signal_descendants(SIGTERM);
  }
  // A process can hide from one pass by forking, and from all of them by changing its user.
  for (int misses = 0; reap(deaths) && misses < 100;) {
    misses = signal_descendants(SIGKILL) ? 0 : misses + 1;
    poll(watched, 1, 10);
  }
}

pid_t pacer_supervise(char *const arguments[], char *const variables[], const char *folder,
                      const int descriptors[]) {
  pid_t pid = fork();
  if (pid != 0) return pid;

  // What is meant for Pacer or its process group must leave the supervisor to clear up.
  sigset_t signals;
  sigfillset(&signals);
  sigprocmask(SIG_SETMASK, &signals, NULL);
  signal(SIGCHLD, SIG_DFL);
  setpgid(0, 0);
  prctl(PR_SET_NAME, "supervisor");
  // Orphans then pass to this process instead of init, whatever their session or group.
  prctl(PR_SET_CHILD_SUBREAPER, 1);

  int sources[KEPT];
  memcpy(sources, descriptors, sizeof sources);
  if (!keep_only(sources)) _exit(1);
  sigemptyset(&signals);
  sigaddset(&signals, SIGCHLD);
  int deaths = signalfd(-1, &signals, SFD_CLOEXEC | SFD_NONBLOCK);
  int failure = deaths < 0 ? errno : start(arguments, variables, folder);
  report(failure ? -failure : leader);
  for (int number = 0; number < CONTROL; number++) close(number);
  if (!failure) watch(deaths);
  _exit(0);
}
