# THE DECISION: the pod's class, its pool and its stance toward it.
- name: class
  expression: |-
    {{if .Remembers}}variables.keepsClass ? variables.memory[1]
    : {{end}}{{include "class" (print "variables." .Labelled "Side") | indent 4}}
{{- if .Rules}}
# The last place and the last pool win. An agent is allowed on a rule's pool on top of what the profile gives it.
- name: rulePlace
  expression: |-
    ([''] + variables.matched.map(rule, variables.class in rule.place, rule.place[variables.class])).last().value()
- name: rulePool
  expression: |-
    ([0] + variables.matched.map(rule, rule.pool != 0, rule.pool)).last().value()
- name: isGuest
  expression: |-
    variables.rulePool != 0 && variables.class == 'agents' && variables.rulePlace == 'allow'
- name: pool
  expression: |-
    [variables.pool0{{range .SidePools}}, variables.pool{{.}}{{end}}][variables.isGuest ? 0 : variables.rulePool]
- name: givenStance
  expression: |-
    variables.rulePlace != '' && !variables.isGuest ? variables.rulePlace : variables.stances[?variables.class].orValue('')
{{- else}}
- name: pool
  expression: |-
    variables.pool0
- name: givenStance
  expression: |-
    variables.stances[?variables.class].orValue('')
{{- end}}
- name: stance
  expression: |-
    variables.givenStance == 'keep' ? variables.pool.keep[variables.class] : variables.givenStance
- name: wantsPool
  expression: |-
    variables.stance in ['require', 'prefer', 'allow']
# Whether its own rules on the pool's label leave the stance no way to hold. A role label that is "false" marks no pool.
- name: demand
  expression: |-
    variables.stance == 'forbid' ? variables.pool.elsewhere
    : !variables.wantsPool ? []
    : variables.pool.inside + variables.pool.inside.map(e, e.side != '',
      {'key': e.key, 'operator': dyn('NotIn'), 'values': dyn(['false'])})
- name: contradictsStance
  expression: |-
    variables.pool.inside == [] ? variables.stance in ['require', 'prefer']
    : variables.demand != [] && variables.{{.Labelled}}Alternatives != [] && !variables.{{.Labelled}}Alternatives.exists(t,
      {{- $isOwn := "e.side == ''"}}
      {{- if and .Remembers .Selects}}{{$isOwn = print $isOwn " && !(variables.isRemembered && e in variables.selected)"}}{{end}}
      {{include "satisfiable" (print "variables.demand + t.expressions.filter(e, e.key == variables.demand[0].key && " $isOwn ")") "" | indent 6}})
