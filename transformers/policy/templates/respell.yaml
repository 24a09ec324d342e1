# RESPELLING. Each term with the samples that its roles pick, and those that they should. If the pod requires a side,
# the stance says which those are.
- name: readings
  expression: |-
    {
      'required': dyn(variables.{{.Labelled}}Side == '' ? variables.{{.Current}}.required : variables.{{.Current}}Alternatives),
      'preferred': dyn(variables.{{.Current}}.preferred),
    }.transformMap(part, terms, terms.map(t, [
      part == 'required' && variables.{{.Labelled}}Side != '' ? [variables.stance == 'require' ? 'controlPlane' : 'workers']
      : t.expressions.map(e, e.side != '', string(e.side))
    ].map(sides, {
      'term': dyn(t),
      'sides': dyn(sides),
      'own': dyn(t.expressions.filter(e, e.side == '') + t.fields),
      'picks': dyn(variables.pool.samples.transformList(i, node, t.expressions.all(e, e.side == '' ||
        {{include "matches"}}), i)),
      'shouldPick': dyn(variables.pool.samples.transformList(i, node, sets.contains(node.sides, sides), i)),
      'spelling': dyn(('controlPlane' in sides ? variables.pool.inside : []) + ('workers' in sides ? variables.pool.outside : [])),
    })[0]))
# Authors often list several spellings as alternatives, so a term may leave a sample to a sibling that asks for no more.
- name: isRight
  expression: |-
    variables.readings.transformMap(part, readings, readings.map(r,
      r.sides == [] || variables.pool.samples != [] && sets.contains(r.shouldPick, r.picks) &&
      r.shouldPick.all(node, node in r.picks || readings.exists(sibling, node in sibling.picks &&
        sibling.own.all(e, e in r.own) && sets.equivalent(sibling.sides, r.sides) && sets.contains(r.shouldPick, sibling.picks)))))
- name: respelled
  expression: |-
    variables.readings.transformMap(part, readings, readings.transformList(i, r,
      variables.isRight[part][i] || variables.pool.inside == [] && (part == 'preferred' || 'controlPlane' in r.sides) ? r.term : {
        'fields': r.term.fields, 'weight': r.term.weight,
        'expressions': dyn(r.term.expressions.filter(e, e.side == '' || e in r.spelling) + r.spelling.filter(e, !(e in r.term.expressions))),
      }))
