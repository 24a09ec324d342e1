# THE STANCE. It replaces the role expressions of a pod that requires a side, unless they give it already.
- name: toRequire
  expression: |-
    variables.stance == 'require' ? variables.pool.inside : variables.stance == 'forbid' ? variables.pool.outside : []
- name: rolesStay
  expression: |-
    variables.stance == '' || variables.{{.Labelled}}Side != '' &&
      (variables.stance == 'keep' || variables.toRequire != [] && !(false in variables.isRight.required))
- name: freed
  expression: |-
    variables.rolesStay ? variables.{{.Current}}
    : variables.{{.Labelled}}Side == '' ? {'selector': dyn(variables.{{.Current}}.selector), 'required': dyn(variables.respelled.required)}
    : {{include "remove" (print "variables." .Current) "e.side != '' && !(e in variables.toRequire)" | indent 4}}
- name: freedAlternatives
  expression: |-
    {{include "alternatives" "variables.freed" | indent 4}}
- name: added
  expression: |-
    variables.rolesStay ? [] : variables.toRequire
# What it must require, and does not yet: a node could fail this expression, and satisfy those of an alternative.
- name: lacking
  expression: |-
    {{if .Selects}}(variables.added + variables.selected){{else}}variables.added{{end}}.filter(e, variables.freedAlternatives.exists(t,
      {{include "satisfiable" "[e] + t.expressions.filter(r, r.key == e.key)" "i > 0" | indent 6}}))
{{- if .Selects}}
# Whether the nodeSelector of a rule would leave it no node.
- name: isPossibleUnselected
  expression: |-
    {{include "possible" "variables.freedAlternatives" "variables.added" | indent 4}}
- name: isPossibleSelected
  expression: |-
    {{include "possible" "variables.freedAlternatives" "variables.lacking" | indent 4}}
- name: contradictsRules
  expression: |-
    variables.selected != [] && !variables.isPossibleSelected && variables.isPossibleUnselected
{{- end}}
# A preference is added unless one of the heaviest picks the same samples.
- name: toPrefer
  expression: |-
    variables.stance == 'prefer' ? variables.pool.inside : variables.stance == 'avoid' ? variables.pool.elsewhere : []
- name: ownPreferences
  expression: |-
    {{if .Remembers}}variables.keepsPreferences ? variables.authored.preferred
    : {{end}}variables.stance == '' ? variables.{{.Current}}.preferred : variables.respelled.preferred
- name: preferences
  expression: |-
    variables.ownPreferences + (variables.toPrefer == [] || variables.ownPreferences.exists(t,
      t.fields == [] && t.expressions != [] && (t.expressions == variables.toPrefer ||
        t.expressions.all(e, e.side != '') && variables.pool.samples != [] && variables.pool.samples.all(node,
          t.expressions.all(e, {{include "matches"}}) ==
            (('controlPlane' in node.sides) == (variables.stance == 'prefer')))) &&
      variables.ownPreferences.all(other, other.weight <= t.weight))
    ? [] : [{'fields': dyn([]), 'weight': dyn({{weight}}), 'expressions': dyn(variables.toPrefer)}])
