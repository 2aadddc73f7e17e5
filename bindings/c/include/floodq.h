/* floodq: JSON in, JSON out. Generated from src/lib.rs by cbindgen. */

#ifndef FLOODQ_H
#define FLOODQ_H

/**
 * Ends searches early, from any thread.
 */
typedef struct FloodqStop FloodqStop;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

/**
 * Carries out `operation`, such as "solve" or "hint", on `request`, which is JSON in UTF-8.
 *
 * Returns JSON, and never null: the answer, or a refusal, which alone has the field "fault". Give it to
 * floodq_free. The call blocks until the search ends, and any number of threads may call at once.
 *
 * # Safety
 *
 * Each argument is null or a string that ends in a zero byte.
 */
char *floodq_call(const char *operation,
                  const char *request);

/**
 * As floodq_call. Once `stop` is raised, it soon returns the best answer so far.
 *
 * # Safety
 *
 * As for floodq_call, and `stop` is null or comes from floodq_stop_new and is not freed before the call returns.
 */
char *floodq_call_until(const char *operation,
                        const char *request,
                        const struct FloodqStop *stop);

/**
 * Frees what floodq_call returned.
 *
 * # Safety
 *
 * `answer` is null, or comes from floodq_call or floodq_call_until and has not been freed or changed.
 */
void floodq_free(char *answer);

/**
 * A flag for floodq_call_until that is not yet raised. Give it to floodq_stop_free.
 */
struct FloodqStop *floodq_stop_new(void);

/**
 * Raises the flag, for good. It may be null.
 */
void floodq_stop_raise(const struct FloodqStop *stop);

/**
 * Frees the flag. It may be null.
 */
void floodq_stop_free(struct FloodqStop *stop);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* FLOODQ_H */
