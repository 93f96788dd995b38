#include "daemon/process/version.h"

const char daemon_version[] = DAEMON_VERSION;
