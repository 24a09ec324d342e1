# RELABELLING, which comes before all else. The name that the matched rules leave a label with, or '' if they drop it.
- name: names
  expression: |-
    {{texts .Relabelled}}.transformMapEntry(i, key, {key: key})
    {{- range $i, $rule := .Rules}}{{if .Relabel}}
      .transformMap(key, name, variables.matches[{{$i}}] ? variables.rule{{$i}}.relabel[?name].orValue(name) : name)
    {{- end}}{{end}}
- name: dropped
  expression: |-
    {{include "remove" "variables.authored" "variables.names[?e.key].orValue(e.key) == ''" | indent 4}}
- name: relabelled
  expression: |-
    variables.dropped.transformMap(part, terms, terms.map(t,
      {{include "term" (print "t.expressions.map(e, !(e.key in variables.names) ? e : " (include "expression" "variables.names[e.key]") ")") | indent 6}}))
- name: droppedAlternatives
  expression: |-
    {{include "alternatives" "variables.dropped" | indent 4}}
- name: relabelledAlternatives
  expression: |-
    {{include "alternatives" "variables.relabelled" | indent 4}}
- name: relabelledSide
  expression: |-
    {{include "side" "variables.relabelledAlternatives" | indent 4}}
# Whether the new names set its requirements against each other.
- name: isPossibleUnrenamed
  expression: |-
    {{include "possible" "variables.droppedAlternatives" "" | indent 4}}
- name: isPossibleRenamed
  expression: |-
    {{include "possible" "variables.relabelledAlternatives" "" | indent 4}}
- name: contradictsNames
  expression: |-
    variables.relabelled.selector[0].expressions.exists(e,
      variables.relabelled.selector[0].expressions.exists(other, other.key == e.key && other != e)) ||
    !variables.isPossibleRenamed && variables.isPossibleUnrenamed
- name: relabelledPodRules
  expression: |-
    variables.podRules.transformMap(kind, lists, lists.transformMap(list, terms, terms
      .filter(t, variables.names[?t.?podAffinityTerm.orValue(t).topologyKey].orValue('kept') != '')
      .map(t, t.transformMap(field, value,
        field == 'topologyKey' ? dyn(variables.names[?value].orValue(value))
        : field == 'podAffinityTerm' ? dyn(value.transformMap(f, v, f == 'topologyKey' ? dyn(variables.names[?v].orValue(v)) : v))
        : value))))
# A renamed constraint goes if it would repeat another's key and hardness, which the API server refuses.
- name: spreadKeys
  expression: |-
    variables.spread.map(c, variables.names[?c.topologyKey].orValue(c.topologyKey))
- name: relabelledSpread
  expression: |-
    variables.spread.transformList(i, c,
      variables.spreadKeys[i] != '' && (variables.spreadKeys[i] == c.topologyKey || !variables.spread.exists(j, other,
        variables.spreadKeys[j] == variables.spreadKeys[i] && other.whenUnsatisfiable == c.whenUnsatisfiable &&
        (j < i || variables.spreadKeys[j] == other.topologyKey))),
      c.transformMap(field, value, field == 'topologyKey' ? dyn(variables.spreadKeys[i]) : value))
