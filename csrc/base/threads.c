#define _POSIX_C_SOURCE 200809L

#include "base/threads.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#if defined(__SSE2__)
#include <xmmintrin.h>
#endif

#include "base/prefetch.h"

// Waking a thread takes as long as several steps, so one looks this many times before it sleeps.
#define SPINS 4000

// Each thread begins with the same items in every run, which are then in its cache.
typedef struct worker {
    _Alignas(RW_CACHE_LINE) atomic_int next;
    int end;
    int index;
    rw_pool *pool;
    pthread_t thread;
} worker;

struct rw_pool {
    worker *workers; // the first is the caller
    int thread_count, started;
    pid_t process; // in which they were started, or 0

    // The mutex guards all of these. The atomic ones are also watched without it.
    pthread_mutex_t mutex;
    pthread_cond_t begun, finished;
    atomic_uint round;
    atomic_int active;
    bool open, closing;
    rw_job *job;
    void *context;
};

static void relax(void) {
#if defined(__SSE2__)
    _mm_pause();
#endif
}

// Its own items, and then what is left of the others'.
static void work(rw_pool *pool, int thread) {
    for (int turn = 0; turn < pool->thread_count; turn++) {
        worker *owner = &pool->workers[(thread + turn) % pool->thread_count];
        for (int item = atomic_fetch_add(&owner->next, 1); item < owner->end;
             item = atomic_fetch_add(&owner->next, 1)) {
            pool->job(pool->context, item, thread);
        }
    }
}

// A thread that comes late sits the round out, so that the caller never waits for one to wake.
static bool join_round(rw_pool *pool, unsigned *seen) {
    for (int spin = 0; spin < SPINS && atomic_load(&pool->round) == *seen; spin++) {
        relax();
    }
    pthread_mutex_lock(&pool->mutex);
    while (!pool->closing && (!pool->open || atomic_load(&pool->round) == *seen)) {
        pthread_cond_wait(&pool->begun, &pool->mutex);
    }
    *seen = atomic_load(&pool->round);
    bool joins = !pool->closing;
    atomic_fetch_add(&pool->active, joins);
    pthread_mutex_unlock(&pool->mutex);
    return joins;
}

static void *serve(void *argument) {
    const worker *self = argument;
    rw_pool *pool = self->pool;
    for (unsigned seen = 0; join_round(pool, &seen);) {
        work(pool, self->index);
        pthread_mutex_lock(&pool->mutex);
        atomic_fetch_sub(&pool->active, 1);
        pthread_cond_signal(&pool->finished);
        pthread_mutex_unlock(&pool->mutex);
    }
    return NULL;
}

// After a fork the threads are gone, and one of them may have held the mutex, so all is made anew.
static void start_threads(rw_pool *pool) {
    pool->process = getpid();
    pool->mutex = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    pool->begun = pool->finished = (pthread_cond_t)PTHREAD_COND_INITIALIZER;
    pool->open = false;
    atomic_store(&pool->active, 0);
    sigset_t all, before;
    sigfillset(&all); // signals are for the program's own threads
    pthread_sigmask(SIG_SETMASK, &all, &before);
    for (pool->started = 1; pool->started < pool->thread_count; pool->started++) {
        worker *next = &pool->workers[pool->started];
        if (pthread_create(&next->thread, NULL, serve, next) != 0) {
            break;
        }
    }
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

rw_pool *rw_pool_create(int thread_count, rw_error *error) {
    if (thread_count < 1 || thread_count > RW_MAX_THREADS) {
        rw_error_set(error, RW_ERROR_INVALID, "threads must be from 1 to %d, not %d",
                     RW_MAX_THREADS, thread_count);
        return NULL;
    }
    rw_pool *pool = calloc(1, sizeof *pool);
    worker *workers = aligned_alloc(RW_CACHE_LINE, (size_t)thread_count * sizeof *workers);
    if (pool == NULL || workers == NULL) {
        free(pool);
        free(workers);
        rw_fail_memory(error);
        return NULL;
    }
    memset(workers, 0, (size_t)thread_count * sizeof *workers);
    for (int i = 0; i < thread_count; i++) {
        workers[i].index = i;
        workers[i].pool = pool;
    }
    pool->workers = workers;
    pool->thread_count = thread_count;
    return pool;
}

void rw_pool_destroy(rw_pool *pool) {
    if (pool == NULL) {
        return;
    }
    if (pool->process == getpid()) {
        pthread_mutex_lock(&pool->mutex);
        pool->closing = true;
        pthread_cond_broadcast(&pool->begun);
        pthread_mutex_unlock(&pool->mutex);
        for (int i = 1; i < pool->started; i++) {
            pthread_join(pool->workers[i].thread, NULL);
        }
    }
    free(pool->workers);
    free(pool);
}

static void open_round(rw_pool *pool, int first, int count, rw_job *job, void *context) {
    pthread_mutex_lock(&pool->mutex);
    for (long long i = 0; i < pool->thread_count; i++) {
        atomic_store(&pool->workers[i].next, first + (int)(i * count / pool->thread_count));
        pool->workers[i].end = first + (int)((i + 1) * count / pool->thread_count);
    }
    pool->job = job;
    pool->context = context;
    pool->open = true;
    atomic_fetch_add(&pool->round, 1);
    pthread_mutex_unlock(&pool->mutex);
    pthread_cond_broadcast(&pool->begun);
}

static void close_round(rw_pool *pool) {
    for (int spin = 0; spin < SPINS && atomic_load(&pool->active) > 0; spin++) {
        relax();
    }
    pthread_mutex_lock(&pool->mutex);
    pool->open = false;
    while (atomic_load(&pool->active) > 0) {
        pthread_cond_wait(&pool->finished, &pool->mutex);
    }
    pthread_mutex_unlock(&pool->mutex);
}

void rw_pool_run(rw_pool *pool, int first, int end, rw_job *job, void *context) {
    if (pool->thread_count == 1 || end - first <= 1) {
        for (int item = first; item < end; item++) {
            job(context, item, 0);
        }
        return;
    }
    if (pool->process != getpid()) {
        start_threads(pool);
    }
    open_round(pool, first, end - first, job, context);
    work(pool, 0);
    close_round(pool);
}

#if defined(__SSE2__)

#define STANDARD_MODE 0x1f80U
#define STATUS_FLAGS 0x3fU

unsigned rw_use_standard_floats(void) {
    unsigned mode = _mm_getcsr() & ~STATUS_FLAGS;
    if (mode != STANDARD_MODE) {
        _mm_setcsr(STANDARD_MODE);
    }
    return mode;
}

void rw_put_back_floats(unsigned mode) {
    if (mode != STANDARD_MODE) {
        _mm_setcsr(mode);
    }
}

#else

unsigned rw_use_standard_floats(void) {
    return 0;
}

void rw_put_back_floats(unsigned mode) {
    (void)mode;
}

#endif
