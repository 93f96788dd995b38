# Prints each way in which an answer departs from $api, the OpenAPI document, given its $method, $path, $code
# and content $type. Stricter than JSON Schema in one way: a member that the schema lacks is a fault.

def resolve: if has("$ref") then .["$ref"] as $ref | $api[0] | getpath($ref | split("/")[1:]) else . end;

# The parts of an allOf make one object, so that the members of each are known to the others.
def joined:
    if has("allOf") then
        [.allOf[] | resolve] as $parts
        | del(.allOf) + ($parts | add) + {required: [$parts[].required[]], properties: ([$parts[].properties] | add)}
    else . end;

def has_type($name): if $name == "integer" then type == "number" and . == floor else type == $name end;

def faults($reference; $at):
    ($reference | resolve | joined) as $schema
    | . as $value
    | $schema | to_entries[] | .key as $keyword | .value as $rule
    | $value
    | def must(condition): if condition then empty else "\($at): \($value | tojson) breaks \($keyword) \($rule)" end;
      if $keyword == "type" then must(any($rule | (arrays[], strings); . as $name | $value | has_type($name)))
      elif $keyword == "const" then must(. == $rule)
      elif $keyword == "enum" then must(any($rule[]; . == $value))
      elif $keyword == "oneOf" then must([$rule[] as $option | select([faults($option; $at)] == [])] | length == 1)
      elif $keyword == "anyOf" then must(any($rule[] as $option | [faults($option; $at)]; . == []))
      elif $keyword == "minimum" then numbers | must(. >= $rule)
      elif $keyword == "exclusiveMinimum" then numbers | must(. > $rule)
      elif $keyword == "maximum" then numbers | must(. <= $rule)
      elif $keyword == "pattern" then strings | must(test($rule))
      elif $keyword == "minItems" then arrays | must(length >= $rule)
      elif $keyword == "maxItems" then arrays | must(length <= $rule)
      elif $keyword == "items" then arrays[] | faults($rule; "\($at)[]")
      elif $keyword == "required" then objects | ($rule - keys)[] | "\($at).\(.) is missing"
      elif $keyword == "properties" then
          objects | to_entries[] | .key as $key | .value
          | if $rule[$key] then faults($rule[$key]; "\($at).\($key)") else "\($at).\($key) is undocumented" end
      elif $keyword == "additionalProperties" then objects | to_entries[] | .key as $key | .value | faults($rule; "\($at).\($key)")
      elif $keyword | IN("description", "examples", "default", "format") then empty
      else "\($at): this check does not know the keyword \($keyword)"
      end;

# A {parameter} stands for one segment.
def route: $api[0].paths | to_entries[] | select(.key | gsub("{[a-z]+}"; "[^/]+") as $pattern | $path | test("^\($pattern)$"));

. as $answer
| ([route][0].value[$method | ascii_downcase].responses
    // {"404": $api[0].components.responses.Problem, "405": $api[0].components.responses.Problem})[$code]
    as $response
| if $response == null then "status \($code) is undocumented"
  else ($response | resolve).content | with_entries(.key |= split(";")[0]) | .[$type] as $content
      | if $content == null then "content type \($type) is undocumented"
        elif $type | test("[/+]json$") then $answer | faults($content.schema; "")
        else empty
        end
  end
