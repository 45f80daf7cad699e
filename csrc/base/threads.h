// A pool of threads, and what else depends on the thread that runs the code.
#ifndef RW_BASE_THREADS_H
#define RW_BASE_THREADS_H

#include "base/error.h"

#define RW_MAX_THREADS 1024

typedef struct rw_pool rw_pool;

// `thread` counts from 0, and no two calls that overlap have the same.
typedef void rw_job(void *context, int item, int thread);

// The count includes the thread that calls rw_pool_run. The others start when they are first
// needed, and again in the child of a fork. If the system refuses some, the rest do their share.
rw_pool *rw_pool_create(int thread_count, rw_error *error);
void rw_pool_destroy(rw_pool *pool);

// Does the items from `first` up to `end`, and returns when all are done. Use it from one thread at
// a time.
void rw_pool_run(rw_pool *pool, int first, int end, rw_job *job, void *context);

// Other libraries may leave a thread flushing tiny numbers to zero, which would change a run. The
// first of these sets the usual arithmetic, and returns what the second needs to put theirs back.
unsigned rw_use_standard_floats(void);
void rw_put_back_floats(unsigned mode);

#endif
