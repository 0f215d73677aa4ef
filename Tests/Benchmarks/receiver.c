// Answers 204 to every request on a loopback port, which it prints. One thread for each connection.
#define _GNU_SOURCE
#include <arpa/inet.h>
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char reply[] = "HTTP/1.1 204 No Content\r\n\r\n";
static const char length_header[] = "content-length:";

static void *serve(void *argument) {
  int connection = (int)(intptr_t)argument;
  char request[65536];
  size_t size = 0;
  ssize_t count;
  while ((count = read(connection, request + size, sizeof request - size - 1)) > 0) {
    request[size += count] = '\0';
    char *body = strstr(request, "\r\n\r\n"), *length = strcasestr(request, length_header);
    if (!body || !length || strlen(body + 4) < (size_t)atol(length + strlen(length_header)))
      continue;
    if (write(connection, reply, strlen(reply)) < 0) break;
    size = 0;
  }
  close(connection);
  return NULL;
}

int main(void) {
  struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  socklen_t size = sizeof address;
  int listener = socket(AF_INET, SOCK_STREAM, 0);
  if (bind(listener, (struct sockaddr *)&address, size) || listen(listener, 128) ||
      getsockname(listener, (struct sockaddr *)&address, &size)) {
    perror("cannot listen");
    return 1;
  }
  printf("%d\n", ntohs(address.sin_port));
  fflush(stdout);
  for (int connection; (connection = accept(listener, NULL, NULL)) >= 0;) {
    pthread_t thread;
    if (pthread_create(&thread, NULL, serve, (void *)(intptr_t)connection)) return 1;
    pthread_detach(thread);
  }
  return 1;
}
