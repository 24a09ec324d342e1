# TOLERATIONS. A pod welcomes the control plane if it prefers it, or was written to tolerate it.
- name: welcomes
  expression: |-
    {{if .Remembers}}'tolerations' in variables.keeps ? variables.memory[2] == 'true'
    : {{end}}variables.{{.Labelled}}.preferred.exists(t, t.expressions.exists(e, e.side == 'controlPlane')) ||
    variables.tolerations.exists(t, t.?effect.orValue('') in ['', 'NoSchedule'] &&
      (t.?key.orValue('') == '' || t.key in variables.controlPlaneTaints))
{{- if .Narrows}}
- name: isNarrowed
  expression: |-
    !variables.isDaemon && variables.matched.exists(rule, rule.narrow)
# The effects for which it tolerates every key, and is to tolerate only those that it needs.
- name: narrowedEffects
  expression: |-
    variables.tolerations.map(t, variables.isNarrowed && t.?key.orValue('') == '', t.?effect.orValue(''))
{{- end}}
{{- if .Removes}}
# The indexes of the tolerations that go.
- name: unwanted
  expression: |-
    variables.tolerations.transformList(i, t,
      {{if .DropMaster}}t.?key.orValue('') == {{quote masterKey}}{{end}}
      {{- if and .DropMaster .Narrows}} || {{end}}
      {{- if .Narrows}}variables.isNarrowed && t.?key.orValue('') == ''{{end}}, i)
- name: keptTolerations
  expression: |-
    variables.tolerations.transformList(i, t, !(i in variables.unwanted), t)
{{- end}}
{{- if .SidePools}}
# A pool is no use without the network and storage agents, so where agents are allowed they tolerate every rule's.
- name: isEverywhere
  expression: |-
    variables.class == 'agents' && variables.stances[?'agents'].orValue('') == 'allow' && variables.givenStance != 'require'
{{- end}}
- name: taints
  expression: |-
    (variables.wantsPool || variables.stance in ['avoid', 'keep'] && variables.welcomes ? variables.pool.taints : []) +
    {{- range .SidePools}}
    ((variables.rulePool == {{.}} ? variables.isGuest : variables.isEverywhere) ? variables.pool{{.}}.taints : []) +
    {{- end}}
    variables.tolerate
    {{- range $i, $rule := .Rules}}{{if .Tolerate}} +
    (variables.matches[{{$i}}] ? variables.rule{{$i}}.tolerate : [])
    {{- end}}{{end}}
    {{- if .Narrows}} +
    variables.pool.needs.filter(need, '' in variables.narrowedEffects || need.effect in variables.narrowedEffects)
    {{- end}}
- name: untolerated
  expression: |-
    variables.taints.filter(taint, !(taint.effect == '' ? {{texts effects}} : [taint.effect]).all(effect,
      variables.{{if .Removes}}keptTolerations{{else}}tolerations{{end}}.exists(t, t.?key.orValue('') in ['', string(taint.key)] && t.?effect.orValue('') in ['', string(effect)] &&
        (t.?operator.orValue('') == 'Exists' || t.?operator.orValue('') in ['', 'Equal'] && t.?value.orValue('') == taint.value))))
- name: newTolerations
  expression: |-
    variables.untolerated.transformList(i, taint,
      !variables.untolerated.exists(j, other, j < i && other.key == taint.key && (other.effect == '' || other.effect == taint.effect) &&
        (other.operator == 'Exists' || other.value == taint.value)),
      taint.transformMap(field, value, value != '' && (field != 'value' || taint.operator == 'Equal'), value))
