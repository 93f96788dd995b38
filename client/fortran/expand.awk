# Fortran has no generic code, so the module is written with blocks that this repeats for each member of a list:
#
#     !list kinds NAME TYPE = float32 real(c_float) | float64 real(c_double)
#     !for kinds
#     @TYPE@ :: x_@NAME@
#     !end

$1 == "!list" {
    split($0, sides, / = /)
    fields[$2] = substr(sides[1], index(sides[1], $2) + length($2))
    members[$2] = (members[$2] ? members[$2] "|" : "") sides[2]
    next
}

$1 == "!for" {
    list = $2
    block = ""
    next
}

$1 == "!end" {
    field_count = split(fields[list], names, " ")
    member_count = split(members[list], rows, "|")
    for (row = 1; row <= member_count; row++) {
        split(rows[row], values, " ")
        text = block
        for (field = 1; field <= field_count; field++)
            gsub("@" names[field] "@", values[field], text)
        printf "%s%s", (row > 1 ? "\n" : ""), text
    }
    list = ""
    next
}

list {
    block = block $0 "\n"
    next
}

{ print }
