# SETTINGS. The labels by which distributions mark a role. With no values, any value but "false" does.
- name: roles
  expression: |-
    [
    {{- range roles}}
      {'key': dyn({{quote .Key}}), 'values': dyn({{texts .Values}}), 'controlPlane': dyn({{.ControlPlane}})},
    {{- end}}
    ]
- name: controlPlaneTaints
  expression: |-
    [
    {{- range roles}}{{if .Taint}}
      {{quote .Key}},
    {{- end}}{{end}}
    ]
# The stance of each class toward the pool. With none, its role rules stay as they are.
- name: stances
  expression: |-
    {{dictionary .Stances}}
- name: tolerate
  expression: |-
    {{taints .Tolerate | indent 4}}
# The profile's pool, and then those of the rules. Outside is neither in the pool nor in the control plane. A role rule
# stays if it is right on the samples, each of which is on the sides that it lists.
{{- range $i, $pool := .Pools}}
- name: pool{{$i}}
  expression: |-
    {
      'inside': dyn({{expressions .Inside | indent 6}}),
      'elsewhere': dyn({{expressions .Elsewhere | indent 6}}),
      'outside': dyn({{expressions .Outside | indent 6}}),
      'taints': dyn({{taints .Taints | indent 6}}),
      {{- if $.Narrows}}
      'needs': dyn({{taints .Needs | indent 6}}),
      {{- end}}
      'keep': dyn({{dictionary .Keep}}),
      'samples': dyn([
      {{- range .Samples}}
        {'labels': dyn({{dictionary .Labels}}), 'sides': dyn({{texts .Sides}})},
      {{- end}}
      ]),
    }
{{- end}}
