/* The settings as people read them. */
#include "daemon/config/table.h"

#include "daemon/process/state.h"
#include "profiler/json/socket_path.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { HELP_COLUMN = 34, LINE_COLUMNS = 80, COMMENT_COLUMN = 36 };

static void print_flag(const char *flag, const char *help)
{
    int column = printf("  %-*s ", HELP_COLUMN - 4, flag);
    for (int length = 0; *help; help += length + (help[length] == ' ')) {
        length = (int)strcspn(help, " ");
        if (column + 1 + length > LINE_COLUMNS)
            column = printf("\n%*s", HELP_COLUMN - 1, "") - 1;
        column += printf(" %.*s", length, help);
    }
    putchar('\n');
}

static bool starts_section(int index)
{
    return index == 0 || strcmp(config_key_at(index).section, config_key_at(index - 1).section) != 0;
}

void settings_print_help(void)
{
    puts("Usage: spmvd [--socket PATH] [--listen HOST:PORT|none] [--state DIR] [OPTION...]\n"
         "\n"
         "Advises on the fastest way to multiply by a sparse matrix on this machine, and\n"
         "remembers what programs measure. Runs in the foreground until SIGTERM or Ctrl-C;\n"
         "SIGHUP reloads. Each flag under a [section] is also a key of the configuration\n"
         "file, with underscores for its dashes, and overrides it. Sizes are written as\n"
         "8GiB, and durations as 15min.\n");
    print_flag("--config FILE", "the configuration file, or none; by default $SPMVD_CONFIG, or else "
                                "/etc/spmvd/spmvd.conf for root and the user spmvd, and "
                                "~/.config/spmvd/spmvd.conf for others");
    print_flag("--check-config", "check the configuration, print the settings in effect, and exit");
    print_flag("--openapi", "print the OpenAPI document of the HTTP interface, and exit");
    print_flag("--probe", "measure the machine again, as on the first start");
    print_flag("--help", "print this help");
    print_flag("--version", "print the version");

    struct settings defaults;
    settings_default(&defaults);
    for (int index = 0; index < config_key_count(); index++) {
        struct config_key key = config_key_at(index);
        char flag[80], value[SETTING_BYTES], help[2 * SETTING_BYTES];
        snprintf(flag, sizeof flag, "--%s %s", key.name, key.kind->placeholder);
        for (char *underscore = flag; (underscore = strchr(underscore, '_'));)
            *underscore = '-';
        key.kind->spell(&key, &defaults, value);
        snprintf(help, sizeof help, "%s%s%s%s", key.help, *value ? " (default: " : "", value,
                 *value ? ")" : "");
        if (starts_section(index))
            printf("\n[%s]\n", key.section);
        print_flag(flag, help);
    }
}

/* They depend on who runs the daemon, and where. */
static void print_default_paths(const struct settings *settings)
{
    char sockets[SOCKET_PATHS_MAX][SOCKET_PATH_BYTES], host_name[HOST_NAME_MAX + 1] = "",
                                                                                 folder[FOLDER_BYTES];
    socket_default_paths(sockets);
    gethostname(host_name, sizeof host_name - 1);
    if (!*settings->socket_path)
        printf("# Started from here, the socket would be %s\n", sockets[0]);
    if (!*settings->state_folder && state_locate("", host_name, folder))
        printf("# Started from here, the state would be in %s\n", folder);
}

void settings_print(const struct settings *settings)
{
    printf("# Read from %s\n", *settings->file ? settings->file : "no file");
    print_default_paths(settings);
    for (int index = 0; index < config_key_count(); index++) {
        struct config_key key = config_key_at(index);
        char value[SETTING_BYTES];
        key.kind->spell(&key, settings, value);
        if (starts_section(index))
            printf("\n[%s]\n", key.section);
        int column = printf("%s =%s%s", key.name, *value ? " " : "", value);
        int origin = settings->origins[index], gap = column < COMMENT_COLUMN ? COMMENT_COLUMN - column : 0;
        if (origin == FROM_FLAG)
            printf("%*s # flag", gap, "");
        else if (origin != FROM_DEFAULT)
            printf("%*s # line %d", gap, "", origin);
        putchar('\n');
    }
}
