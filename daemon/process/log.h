/* The daemon's messages, on standard error. Each is one line, whatever its arguments hold. */
#ifndef SPMV_DAEMON_PROCESS_LOG_H
#define SPMV_DAEMON_PROCESS_LOG_H

/* The numbers are syslog's. */
enum log_level { LOG_LEVEL_ERROR = 3, LOG_LEVEL_WARNING = 4, LOG_LEVEL_INFO = 6 };

/* Notices whether standard error is the journal, which takes a priority with each line. */
void log_open(void);

void log_at(enum log_level level, const char *format, ...) __attribute__((format(printf, 2, 3)));

#define log_line(...) log_at(LOG_LEVEL_INFO, __VA_ARGS__)
#define log_warning(...) log_at(LOG_LEVEL_WARNING, __VA_ARGS__)
#define log_error(...) log_at(LOG_LEVEL_ERROR, __VA_ARGS__)

#endif
