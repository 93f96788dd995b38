/* The names in the header of a table or a vector. */
#include "store/matrix/text/preamble.h"

#include <string.h>

enum { SPELLINGS_MAX = 20, WORD_BYTES = 24 };

/* Not x or v, which name an id as often as a value. An aside is a number that is not the matrix's. */
static const char *const spellings[NAME_ASIDE + 1][SPELLINGS_MAX] = {
    [NAME_ROW] = {"row", "rows", "i", "r", "source", "src", "from", "origin", "start"},
    [NAME_COL] = {"col", "cols", "column", "columns", "j", "c", "target", "tgt", "dst", "dest", "destination",
                  "to", "end"},
    [NAME_REAL] = {"value", "values", "val", "vals", "weight", "weights", "edgeweight", "w", "data", "entry",
                   "real", "re"},
    [NAME_IMAGINARY] = {"imag", "im", "imaginary"},
    [NAME_ASIDE] = {"id", "index", "idx", "unnamed", "edgeid", "time", "timestamp", "ts", "date", "label",
                    "type", "name", "note", "notes", "comment"},
};

struct word {
    char letters[WORD_BYTES];
    char initial; /* of a spelling that is one letter; otherwise 0 */
};

/* Only letters count, and an ending such as that of "row_index" or "FromNodeId" does not. */
static enum column_name name_of(struct field field, struct word *word)
{
    static const char *const endings[] = {"", "id", "idx", "ind", "index", "node", "nodeid", "nid", "part"};
    *word = (struct word){0};
    for (size_t i = 0, length = 0; i < field.length && length + 1 < WORD_BYTES; i++) {
        char lower = (char)(field.start[i] | 0x20);
        if (lower >= 'a' && lower <= 'z')
            word->letters[length++] = lower;
    }
    for (int name = 0; name <= NAME_ASIDE; name++)
        for (const char *const *spelling = spellings[name]; *spelling; spelling++)
            for (size_t i = 0, stem = strlen(*spelling); i < sizeof endings / sizeof *endings; i++)
                if (strncmp(word->letters, *spelling, stem) == 0 &&
                    strcmp(word->letters + stem, endings[i]) == 0) {
                    word->initial = (char)(stem == 1 ? **spelling : 0);
                    return name;
                }
    return field.length == 0 ? NAME_EMPTY : NAME_UNKNOWN;
}

int header_count(const struct header *header, enum column_name name)
{
    int count = 0;
    for (int i = 0; i < header->count; i++)
        count += header->names[i] == name;
    return count;
}

static bool has_initial(const struct header *header, const struct word *words, char initial)
{
    for (int i = 0; i < header->count; i++)
        if (words[i].initial == initial)
            return true;
    return false;
}

/* The c of "a,b,c" and the r of "user,item,r" are no ids. An i that comes first needs no j. */
static void forget_lone_letters(struct header *header, const struct word *words)
{
    static const char partners[] = {['i'] = 'j', ['j'] = 'i', ['r'] = 'c', ['c'] = 'r'};
    for (int i = header->count - 1; i >= 0; i--) {
        char initial = words[i].initial;
        bool leads = i == 0 && initial == 'i' && header_count(header, NAME_ROW) == 1;
        if (initial && header->names[i] <= NAME_COL && !leads &&
            !has_initial(header, words, partners[(int)initial]))
            header->names[i] = NAME_UNKNOWN;
    }
}

/* "col1,col2,col3" and "id1,id2" only number their columns. Beside named ids, asides may well repeat. */
static void forget_repeats(struct header *header, const struct word *words)
{
    bool keeps_asides = header_names_ids(header);
    for (int i = 0; i < header->count; i++) {
        if (header->names[i] > NAME_ASIDE || (header->names[i] == NAME_ASIDE && keeps_asides))
            continue;
        for (int other = 0; other < header->count; other++)
            if (other != i && strcmp(words[i].letters, words[other].letters) == 0)
                header->names[i] = NAME_UNKNOWN;
    }
}

/* The w of "u,v,w" is a weight, but that of "v,w" or "v,w,cost" is a vertex. */
static void forget_vertex_w(struct header *header, const struct word *words)
{
    bool is_needed = !header_names_ids(header) && header->count < 3;
    for (int i = 0, possible_ids = 0; i < header->count; i++) {
        bool is_second_id = possible_ids == 1 && !header_names_ids(header);
        if (words[i].initial == 'w' && (is_needed || is_second_id || header_count(header, NAME_REAL) > 1))
            header->names[i] = NAME_UNKNOWN;
        possible_ids += header->names[i] <= NAME_COL || header->names[i] == NAME_UNKNOWN;
    }
}

struct header header_parse(const char *line, char separator)
{
    /* Names between tabs may hold spaces. */
    struct text text = {.separator = separator};
    if (!separator && strchr(line, '\t'))
        text.separator = '\t';
    text_split(&text, line, false);

    struct header header = {0};
    struct word words[COLUMNS_MAX] = {0};
    for (; header.count < text.field_count && header.count < COLUMNS_MAX; header.count++) {
        header.fields[header.count] = text.fields[header.count];
        header.names[header.count] = name_of(text.fields[header.count], &words[header.count]);
    }
    forget_lone_letters(&header, words);
    forget_repeats(&header, words);
    forget_vertex_w(&header, words);
    return header;
}
