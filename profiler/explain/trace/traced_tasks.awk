# From nm's list of what the traced templates define, writes the table that schedule.h declares.

$1 ~ /^[a-z0-9_]+_traced$/ && $2 != "U" { stems[count++] = substr($1, 1, length($1) - length("_traced")) }

END {
    if (count == 0)
        exit 1
    print "#include \"profiler/explain/trace/record.h\""
    for (i = 0; i < count; i++)
        print "task_function " stems[i] "_portable, " stems[i] "_traced;"
    print "const struct traced_task traced_tasks[] = {"
    for (i = 0; i < count; i++)
        print "    {" stems[i] "_portable, " stems[i] "_traced},"
    print "    {NULL, NULL},\n};"
}
