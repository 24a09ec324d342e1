{{- $podRules := "variables.podRules"}}{{$spread := ""}}
{{- if .Relabels}}{{$podRules = "variables.relabelledPodRules"}}{{$spread = "variables.relabelledSpread"}}{{end}}
{{- if .Soften}}{{$podRules = "variables.softPodRules"}}{{$spread = "variables.softSpread"}}{{end -}}
# THE RESULT. What holds for every alternative goes into the nodeSelector if it can, and else into each term.
- name: common
  expression: |-
    {{if .Remembers}}variables.keepsRequirements ? variables.authored.selector[0].expressions : {{end}}variables.freed.selector[0].expressions + variables.lacking
- name: ownTerms
  expression: |-
    {{if .Remembers}}variables.keepsRequirements ? variables.authored.required : {{end}}variables.freed.required
- name: pairs
  expression: |-
    variables.common.filter(e, e.operator == 'In' && e.values.size() == 1)
- name: nodeSelector
  expression: |-
    variables.pairs.transformMapEntry(i, e, !variables.pairs.exists(j, other, j < i && other.key == e.key), {string(e.key): e.values[0]})
- name: forTerms
  expression: |-
    variables.common.filter(e, !(e in variables.pairs && variables.nodeSelector[e.key] == e.values[0]))
- name: terms
  expression: |-
    variables.ownTerms == [] && variables.forTerms != [] ? [{'fields': dyn([]), 'weight': dyn(0), 'expressions': dyn(variables.forTerms)}]
    : variables.ownTerms.map(t, t.expressions + t.fields == [] ? t : {{include "term" "t.expressions + variables.forTerms"}})
# The terms in the API's form, without the repeats that respelling leaves.
- name: written
  expression: |-
    {'required': dyn({{include "distinct" "variables.terms"}}),
      'preferred': dyn(variables.preferences)}.transformMap(part, terms, terms.map(t, {
      'matchFields': t.fields,
      'matchExpressions': dyn({{include "distinct" "t.expressions"}}
        .map(e, {'key': e.key, 'operator': e.operator, 'values': e.values})),
    }))
- name: affinity
  expression: |-
    {
      'nodeAffinity': dyn({
        'requiredDuringSchedulingIgnoredDuringExecution': dyn(variables.terms == [] ? {} : {'nodeSelectorTerms': variables.written.required}),
        'preferredDuringSchedulingIgnoredDuringExecution': dyn(variables.preferences.transformList(i, t,
          {'weight': dyn(t.weight), 'preference': dyn(variables.written.preferred[i])})),
      }),
      'podAffinity': dyn({{$podRules}}.?podAffinity.orValue({})),
      'podAntiAffinity': dyn({{$podRules}}.?podAntiAffinity.orValue({})),
    }.transformMap(kind, lists, lists.transformMap(name, list, list.size() > 0, list)).transformMap(kind, lists, lists.size() > 0, lists)
# The fields that change, with their new values.
- name: changes
  expression: |-
    {
      ?'nodeSelector': variables.nodeSelector == variables.spec.?nodeSelector.orValue({})
        ? optional.none() : optional.of(dyn(variables.nodeSelector)),
      ?'affinity': variables.terms == variables.authored.required && variables.preferences == variables.authored.preferred
        {{- if $spread}} && {{$podRules}} == variables.podRules{{end}}
        ? optional.none() : optional.of(dyn(variables.affinity)),
      {{- with $spread}}
      ?'topologySpreadConstraints': {{.}} == variables.spread ? optional.none() : optional.of(dyn({{.}})),
      {{- end}}
      ?'tolerations': variables.tolerations != [] || variables.newTolerations == []
        ? optional.none() : optional.of(dyn(variables.newTolerations)),
    }
- name: path
  expression: |-
    variables.isDaemon ? '/spec/template/spec/' : '/spec/'
- name: isLeftAlone
  expression: |-
    {{if .Remembers}}variables.keeps.size() == 4 || {{end}}
    {{- if .Rules}}variables.matched.exists(rule, rule.skip) || {{end}}
    {{- if .Relabels}}variables.contradictsNames || {{end}}variables.contradictsStance
    {{- if .Selects}} || variables.contradictsRules{{end}}
# The pod's own tolerations are not written again: a large tolerationSeconds would not survive the way through JSON.
- name: tolerationEdits
  expression: |-
    variables.tolerations == []{{if .Removes}} || variables.tolerations == variables.keptTolerations + variables.newTolerations{{end}} ? [] :
    {{- if .Removes}}
    variables.unwanted.transformList(gone, i, {'op': dyn('remove'), 'path': dyn(variables.path + 'tolerations/' + string(i - gone))}) +
    {{- end}}
    variables.newTolerations.map(t, {'op': dyn('add'), 'path': dyn(variables.path + 'tolerations/-'), 'value': dyn(t)})
- name: edits
  expression: |-
    variables.isLeftAlone ? [] :
    variables.changes.transformList(field, value, value.size() == 0
      ? {'op': dyn('remove'), 'path': dyn(variables.path + field)}
      : {'op': dyn('add'), 'path': dyn(variables.path + field), 'value': dyn(value)}) +
    variables.tolerationEdits
{{- if .Remembers}}
- name: newMemory
  expression: |-
    variables.{{if .Relabels}}authoredClass{{else}}class{{end}} + ',' + variables.class + ',' + string(variables.welcomes)
{{- end}}
