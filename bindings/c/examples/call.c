/* Prints floodq's answer to one request:
 *
 *   ./call hint '{"board": ["aab", "cab", "ccb"]}'
 *
 * A third argument stops the search before it begins, as another thread could do at any time. */

#include <stdio.h>

#include "floodq.h"

int main(int argc, char **argv) {
  if (argc < 3) {
    fputs("usage: call OPERATION REQUEST [stop]\n", stderr);
    return 2;
  }
  FloodqStop *stop = floodq_stop_new();
  if (argc > 3) {
    floodq_stop_raise(stop);
  }
  char *answer = floodq_call_until(argv[1], argv[2], stop);
  puts(answer);
  floodq_free(answer);
  floodq_stop_free(stop);
  return 0;
}
