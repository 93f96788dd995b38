#include "daemon/vacancies.h"

#include <limits.h>
#include <poll.h>
#include <time.h>

void vacancies_open(struct vacancies *vacancies, int count)
{
    *vacancies = (struct vacancies){.lock = PTHREAD_MUTEX_INITIALIZER, .count = count};
    TAILQ_INIT(&vacancies->waiting);
    TAILQ_INIT(&vacancies->granted);
}

/* How many workers the claim's user has, or INT_MAX if they may have no more. */
static int standing(const struct vacancies *vacancies, const struct vacancy_claim *claim)
{
    int held = 0;
    for (const struct vacancy_claim *other = TAILQ_FIRST(&vacancies->granted); other;
         other = TAILQ_NEXT(other, peers))
        held += other->user == claim->user;
    return claim->per_user && held >= claim->per_user ? INT_MAX : held;
}

static struct vacancy_claim *choose(const struct vacancies *vacancies)
{
    struct vacancy_claim *chosen = NULL;
    int fewest = INT_MAX;
    for (struct vacancy_claim *claim = TAILQ_FIRST(&vacancies->waiting); claim;
         claim = TAILQ_NEXT(claim, peers)) {
        int held = standing(vacancies, claim);
        if (held < fewest) {
            fewest = held;
            chosen = claim;
        }
    }
    return chosen;
}

static void grant(struct vacancies *vacancies)
{
    for (struct vacancy_claim *claim;
         !vacancies->closed && vacancies->granted_count < vacancies->count && (claim = choose(vacancies));) {
        TAILQ_REMOVE(&vacancies->waiting, claim, peers);
        TAILQ_INSERT_TAIL(&vacancies->granted, claim, peers);
        vacancies->granted_count++;
        claim->granted = true;
        pthread_cond_signal(&claim->decided);
    }
}

/* A hang-up signals nothing here, so it is looked for every second. */
static enum verdict await(struct vacancies *vacancies, struct vacancy_claim *claim)
{
    struct timespec until;
    clock_gettime(CLOCK_MONOTONIC, &until);
    for (int seconds = 0; !claim->granted; seconds++) {
        if (vacancies->closed)
            return VERDICT_CLOSED;
        struct pollfd watched[] = {{.fd = claim->connection ? claim->connection : -1},
                                   {.fd = claim->cancel_event ? claim->cancel_event : -1, .events = POLLIN}};
        if (poll(watched, 2, 0) > 0)
            return VERDICT_WITHDRAWN;
        if (seconds >= claim->seconds)
            return standing(vacancies, claim) == INT_MAX ? VERDICT_USER_BUSY : VERDICT_ALL_BUSY;
        until.tv_sec++;
        while (!claim->granted && !vacancies->closed)
            if (pthread_cond_timedwait(&claim->decided, &vacancies->lock, &until) != 0)
                break;
    }
    return VERDICT_GRANTED;
}

enum verdict vacancies_claim(struct vacancies *vacancies, struct vacancy_claim *claim)
{
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    pthread_cond_init(&claim->decided, &attributes);
    pthread_condattr_destroy(&attributes);
    claim->granted = false;

    pthread_mutex_lock(&vacancies->lock);
    TAILQ_INSERT_TAIL(&vacancies->waiting, claim, peers);
    vacancies->waiting_count++;
    grant(vacancies);
    enum verdict verdict = await(vacancies, claim);
    vacancies->waiting_count--;
    if (verdict != VERDICT_GRANTED)
        TAILQ_REMOVE(&vacancies->waiting, claim, peers);
    pthread_mutex_unlock(&vacancies->lock);
    pthread_cond_destroy(&claim->decided);
    return verdict;
}

void vacancies_give_back(struct vacancies *vacancies, struct vacancy_claim *claim)
{
    pthread_mutex_lock(&vacancies->lock);
    TAILQ_REMOVE(&vacancies->granted, claim, peers);
    vacancies->granted_count--;
    grant(vacancies);
    pthread_mutex_unlock(&vacancies->lock);
}

void vacancies_close(struct vacancies *vacancies)
{
    pthread_mutex_lock(&vacancies->lock);
    vacancies->closed = true;
    for (struct vacancy_claim *claim = TAILQ_FIRST(&vacancies->waiting); claim;
         claim = TAILQ_NEXT(claim, peers))
        pthread_cond_signal(&claim->decided);
    pthread_mutex_unlock(&vacancies->lock);
}
