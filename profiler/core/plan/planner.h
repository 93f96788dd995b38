/* Makes a plan in five steps: validate, describe, ask, rank, try. docs/planning.md has the rules. */
#ifndef SPMV_PROFILER_CORE_PLAN_PLANNER_H
#define SPMV_PROFILER_CORE_PLAN_PLANNER_H

#include "profiler/core/plan/advisor.h"

enum effort { EFFORT_AUTO, EFFORT_PREDICT, EFFORT_EXHAUSTIVE };

struct plan_options {
    struct operation operation;
    enum device device;
    int64_t calls; /* from 1 to CALLS_MAX */
    int threads;   /* 0: what the job allows */
    enum effort effort;
    bool reproducible;
    bool values_will_change;
    bool stays_symmetric;       /* whatever the values */
    const int32_t *given_order; /* it must outlive the plan, or plan_forget_given_order */
    struct variant forced;      /* perhaps with parts left out; no family if there is none */
    struct variant preferred;   /* likewise, but planning goes on if it does not apply */
};

struct plan {
    struct csr a;
    struct plan_options options;
    struct budget *budget;
    struct request request;
    struct kernel *kernel;
    struct choice choice;
    char name[KERNEL_NAME_BYTES];
    char reason[REASON_BYTES];
    double measured_speedup; /* 0 without trials */
    int trials;
    bool advised; /* by the advisor */
};

/* The share of the machine that the options allow. */
void plan_share(const struct plan_options *options, struct share *share);

/* Gives a budget whose limit is still 0 this rank's part of the memory. Looking that up is not free, so it is
 * left until memory is needed. */
void plan_open_budget(struct budget *budget);

/* For a validated matrix. The budget must outlive the plan; `advisor` may be NULL. On failure the plan holds
 * nothing. */
bool plan_create(struct plan *plan, const struct csr *a, const struct plan_options *options,
                 const struct share *share, struct budget *budget, const struct advisor *advisor,
                 struct error *error);

/* Takes other values, keeping the kernel if they allow it. After a failure the plan has no
 * kernel, and can only be updated or released. */
bool plan_update_values(struct plan *plan, const void *values, struct error *error);

/* For a plan whose kernel does not use it. */
void plan_forget_given_order(struct plan *plan);

void plan_release(struct plan *plan);

#endif
