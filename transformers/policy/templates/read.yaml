# THE POD, or the template of a DaemonSet.
- name: isDaemon
  expression: |-
    request.kind.kind == 'DaemonSet'
- name: spec
  expression: |-
    {{include "template" "object"}}.spec
- name: tolerations
  expression: |-
    variables.spec.?tolerations.orValue([])
# What may be written again is copied, because Kubernetes 1.37 takes no list or map of the object's as a patch's value.
- name: podRules
  expression: |-
    variables.spec.?affinity.orValue({}).transformMap(kind, lists, kind != 'nodeAffinity', lists.transformMap(name, terms,
      terms.map(t, {{include "copy" "t.?podAffinityTerm.orValue(t)" | indent 6}})
      .transformList(i, t, has(terms[i].weight) ? {'weight': dyn(terms[i].weight), 'podAffinityTerm': dyn(t)} : dyn(t))))
{{- if or .Soften .Relabels}}
- name: spread
  expression: |-
    variables.spec.?topologySpreadConstraints.orValue([]).map(c, {{include "copy" "c" | indent 4}})
{{- end}}
# Its rules on node labels, as three lists of terms. Each expression gains the side that it asks for: controlPlane,
# workers, or '' if it says anything more than a role.
- name: authored
  expression: |-
    {
      'selector': dyn([{'matchExpressions': variables.spec.?nodeSelector.orValue({}).transformList(key, value,
        {'key': dyn(key), 'operator': dyn('In'), 'values': dyn([value])})}]),
      'required': dyn(variables.spec.?affinity.?nodeAffinity.?requiredDuringSchedulingIgnoredDuringExecution.?nodeSelectorTerms.orValue([])),
      'preferred': dyn(variables.spec.?affinity.?nodeAffinity.?preferredDuringSchedulingIgnoredDuringExecution.orValue([])),
    }.transformMap(part, terms, terms.map(t, {
      'fields': dyn(t.?preference.orValue(t).?matchFields.orValue([]).map(e,
        {'key': dyn(e.key), 'operator': dyn(e.operator), 'values': dyn(e.?values.orValue([]).map(v, v))})),
      'weight': dyn(t.?weight.orValue(0)),
      'expressions': dyn(t.?preference.orValue(t).?matchExpressions.orValue([]).map(e, {{include "expression" "e.key" | indent 6}})),
    }))
# The ways to satisfy its required rules, and the side that they all ask for.
- name: authoredAlternatives
  expression: |-
    {{include "alternatives" "variables.authored" | indent 4}}
- name: authoredSide
  expression: |-
    {{include "side" "variables.authoredAlternatives" | indent 4}}
