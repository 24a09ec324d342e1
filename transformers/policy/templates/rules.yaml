# RULES, in order. They go by the class that the pod's author gave it.
- name: authoredClass
  expression: |-
    {{if .Remembers}}variables.keepsClass ? variables.memory[0]
    : {{end}}{{include "class" "variables.authoredSide" | indent 4}}
- name: labels
  expression: |-
    dyn(object).metadata.?labels.orValue({})
- name: annotations
  expression: |-
    dyn(object).metadata.?annotations.orValue({})
{{- range $i, $rule := .Rules}}
# From {{or .Setting "the profile"}}.
- name: rule{{$i}}
  expression: |-
    {
      'targets': dyn({{.Targets | indent 8}}),
      'classes': dyn({{texts .Classes}}),
      'skip': dyn({{.Skip}}),
      'place': dyn({{dictionary .Place}}),
      'pool': dyn({{.Pool}}),
      'tolerate': dyn({{taints .Tolerate | indent 6}}),
      'select': dyn({{expressions .Select | indent 6}}),
      {{- if $.Relabels}}
      'relabel': dyn({{dictionary .Relabel}}),
      {{- end}}
      {{- if $.Narrows}}
      'narrow': dyn({{.Narrow}}),
      {{- end}}
    }
{{- end}}
- name: rules
  expression: |-
    [{{range $i, $rule := .Rules}}{{if $i}}, {{end}}variables.rule{{$i}}{{end}}]
- name: matches
  expression: |-
    variables.rules.map(rule, rule.targets && variables.authoredClass in rule.classes)
- name: matched
  expression: |-
    variables.rules.transformList(i, rule, variables.matches[i], rule)
{{- if .Selects}}
- name: selected
  expression: |-
    {{range $i, $rule := .Rules}}{{if .Select}}(variables.matches[{{$i}}] ? variables.rule{{$i}}.select : []) +
    {{end}}{{end}}[]
{{- end}}
