/* Prometheus' text format. */
#ifndef SPMV_DAEMON_API_METRICS_EXPOSITION_H
#define SPMV_DAEMON_API_METRICS_EXPOSITION_H

#include "daemon/http/traffic.h"

#include <stdio.h>

/* Heads the samples of one metric. Its type is a counter's if the name ends in _total, and else a gauge's. */
void expose_family(FILE *text, const char *name, const char *help);

/* A metric with one sample. Left out if the value is NaN. */
void expose_value(FILE *text, const char *name, const char *help, double value);

void expose_traffic(FILE *text, const struct traffic *traffic);

#endif
