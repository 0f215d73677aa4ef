// A supervisor is a process of its own that shares Pacer's memory, since a fork would cost more
// than most commands do. So it may take no lock and allocate nothing, which Swift cannot promise.
#define _GNU_SOURCE
#include "supervisor.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <signal.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { CONTROL = 3, KEPT = 4, DEEPEST_TREE = 4096 };

struct supervisor {
  char *const *arguments;
  char *const *variables;
  const char *folder;
  mode_t umask;
  int descriptors[KEPT];
  // Zero once it has been reaped, since its pid may then pass to a stranger.
  pid_t leader;
  // Lends the supervisor its errno and other thread-local state, and so does nothing but wait.
  pthread_t host;
  sem_t started;
  int failure;
  int status;
  _Alignas(16) char stack[64 << 10];
  _Alignas(16) char leader_stack[16 << 10];
};

// The signals that a command would go on ignoring. Pacer changes none after its start.
static sigset_t ignored;
static pthread_once_t has_found_ignored = PTHREAD_ONCE_INIT;

static void find_ignored(void) {
  struct sigaction action;
  for (int number = 1; number < NSIG; number++) {
    if (!sigaction(number, NULL, &action) && action.sa_handler == SIG_IGN) {
      sigaddset(&ignored, number);
    }
  }
}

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
static int signal_descendants(pid_t leader, int number) {
  int count = leader && kill(-leader, number) == 0;
  char self[16] = {0};
  // The /proc of another PID namespace has numbers that mean other processes here.
  if (readlink("/proc/self", self, sizeof self - 1) < 0 || atoi(self) != getpid()) return count;
  int all = open("/proc", O_RDONLY | O_DIRECTORY);
  _Alignas(struct dirent64) char entries[4096];
  for (ssize_t size; (size = getdents64(all, entries, sizeof entries)) > 0;) {
    for (ssize_t at = 0; at < size;) {
      struct dirent64 *entry = (struct dirent64 *)(entries + at);
      pid_t pid = atoi(entry->d_name);
      if (is_descendant(pid) && (!leader || getpgid(pid) != leader)) count += !kill(pid, number);
      at += entry->d_reclen;
    }
  }
  close(all);
  return count;
}

// Returns whether any child is left.
static int reap(struct supervisor *self, int deaths) {
  struct signalfd_siginfo death;
  while (read(deaths, &death, sizeof death) > 0) {}
  int status;
  pid_t pid;
  while ((pid = waitpid(-1, &status, WNOHANG)) > 0) {
    if (pid != self->leader) continue;
    self->leader = 0;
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

// The command's process, until it has been let go. The supervisor stands still meanwhile.
static int lead(void *context) {
  struct supervisor *self = context;
  // This memory is freed once the supervisor has gone.
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  setpgid(0, 0);
  umask(self->umask);
  for (int number = 1; number < NSIG; number++) {
    if (sigismember(&ignored, number) == 1) signal(number, SIG_DFL);
  }
  report(getpid());
  char word;
  if (read(CONTROL, &word, 1) != 1) return 125;
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, NULL);
  prctl(PR_SET_PDEATHSIG, 0);
  execve(self->arguments[0], self->arguments, self->variables);
  return 126;
}

// Returns an errno.
static int spawn(struct supervisor *self) {
  if (self->folder && chdir(self->folder) != 0) return errno;
  char *stack = self->leader_stack + sizeof self->leader_stack;
  pid_t pid = clone(lead, stack, CLONE_VM | CLONE_VFORK | SIGCHLD, self);
  if (pid < 0) return errno;
  self->leader = pid;
  return 0;
}

static void watch(struct supervisor *self, int deaths) {
  struct pollfd watched[] = {{deaths, POLLIN, 0}, {CONTROL, POLLIN, 0}};
  while (1) {
    if (poll(watched, 2, -1) < 0) continue;
    reap(self, deaths);
    if (!watched[1].revents) continue;
    char request;
    if (read(CONTROL, &request, 1) <= 0) break;
    signal_descendants(self->leader, SIGTERM);
  }
  // A process can hide from one pass by forking, and from all of them by changing its user.
  for (int misses = 0; reap(self, deaths) && misses < 100;) {
    misses = signal_descendants(self->leader, SIGKILL) ? 0 : misses + 1;
    poll(watched, 1, 10);
  }
}

static int supervise(void *context) {
  struct supervisor *self = context;
  // What is meant for Pacer's process group must leave the supervisor to clear up.
  setpgid(0, 0);
  signal(SIGCHLD, SIG_DFL);
  prctl(PR_SET_NAME, "supervisor");
  // Orphans then pass to this process instead of init, whatever their session or group.
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  if (!keep_only(self->descriptors)) return 1;
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGCHLD);
  int deaths = signalfd(-1, &signals, SFD_CLOEXEC | SFD_NONBLOCK);
  int failure = deaths < 0 ? errno : spawn(self);
  if (failure) report(-failure);
  for (int number = 0; number < CONTROL; number++) close(number);
  if (!failure) watch(self, deaths);
  return 0;
}

static void *host(void *context) {
  struct supervisor *self = context;
  sigset_t signals;
  sigfillset(&signals);
  pthread_sigmask(SIG_SETMASK, &signals, NULL);
  pid_t pid = clone(supervise, self->stack + sizeof self->stack, CLONE_VM | SIGCHLD, self);
  if (pid < 0) self->failure = errno;
  sem_post(&self->started);
  while (pid > 0 && waitpid(pid, &self->status, 0) < 0 && errno == EINTR) {}
  return NULL;
}

struct supervisor *supervisor_start(char *const arguments[], char *const variables[],
                                    const char *folder, int umask, const int descriptors[]) {
  pthread_once(&has_found_ignored, find_ignored);
  struct supervisor *self = malloc(sizeof *self);
  if (!self) return NULL;
  memset(self, 0, offsetof(struct supervisor, stack));
  self->arguments = arguments;
  self->variables = variables;
  self->folder = folder;
  self->umask = umask;
  memcpy(self->descriptors, descriptors, sizeof self->descriptors);
  sem_init(&self->started, 0, 0);
  int failure = pthread_create(&self->host, NULL, host, self);
  if (!failure) {
    while (sem_wait(&self->started) != 0) {}
    failure = self->failure;
    if (!failure) return self;
    pthread_join(self->host, NULL);
  }
  free(self);
  errno = failure;
  return NULL;
}

int supervisor_finish(struct supervisor *self) {
  pthread_join(self->host, NULL);
  int status = self->status;
  free(self);
  return status;
}
